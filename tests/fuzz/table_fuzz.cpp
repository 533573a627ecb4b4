// Tables: whatever the cells hold, each column comes out with one value for each row.
#include <algorithm>
#include <string>
#include <vector>

#include "data/table/convert.h"
#include "data/table/files/csv.h"
#include "data/table/grid.h"
#include "data/table/typing.h"
#include "fuzz/fuzz.h"

namespace hg::fuzz {
namespace {

template <class Value, class Converter>
void convertAll(Converter& converter, const sheet::ColumnReading& plan, size_t rows) {
  std::vector<Value> values;
  for (size_t block = 0; block < plan.column->cells.blockCount(); ++block) converter.convert(block, values);
  require(values.size() == rows, "a column has a value for each row");
}

}  // namespace

Result<> tryInput(Bytes input) {
  using namespace sheet;
  Grid grid({.skipLongRows = true}, RowShape::text);
  // A bar ends a row, so that a seed fits on a line.
  std::string text(asText(input));
  std::ranges::replace(text, '|', '\n');
  CsvReader reader(text, ";");
  std::vector<TableWarning> warnings;
  HG_TRY(reader.add(text, grid));
  HG_TRY(reader.finish(grid, warnings));
  RawTable table = HG_TRY(grid.finish());
  std::vector<ColumnReading> plans;
  for (RawColumn& column : table.columns) {
    ColumnReading& plan = plans.emplace_back(&column);
    for (size_t block = 0; block < column.cells.blockCount(); ++block) {
      column.cells.forEachIn(block, [&](std::string_view cell) { plan.survey.add(cell, plan.rules); });
    }
    plan.sample = sampleOf(column.cells, plan.rules, plan.survey.rows, 1);
  }
  HG_TRY(decide(plans, {.thisYear = 2026}, table));
  for (const ColumnReading& plan : plans) {
    if (plan.type == Type::number || plan.type == Type::date) {
      ValueConverter converter(plan);
      convertAll<double>(converter, plan, table.rowNumbers.size());
      HG_TRY(converter.finish(table));
    } else {
      LevelConverter converter(plan);
      convertAll<int32_t>(converter, plan, table.rowNumbers.size());
      converter.finish(table);
    }
  }
  return {};
}

}  // namespace hg::fuzz
