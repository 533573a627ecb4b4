// Tables: whatever the cells hold, each column comes out with one value for each row.
#include <algorithm>
#include <string>
#include <vector>

#include "data/table/columns.h"
#include "data/table/files/csv.h"
#include "data/table/grid.h"
#include "fuzz/fuzz.h"

namespace hg::fuzz {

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
  ColumnReader columns;
  const TableOutline outline = HG_TRY(columns.start(HG_TRY(grid.finish()), {.facts = {.thisYear = 2026}}));
  for (ColumnStep step; !step.warnings;) {
    step = HG_TRY(columns.step());
    if (!step.column) continue;
    const size_t size = step.column->values.size() + step.column->codes.size();
    require(size == outline.rowNumbers.size(), "a column has a value for each row");
  }
  return {};
}

}  // namespace hg::fuzz
