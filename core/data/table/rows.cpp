#include "data/table/rows.h"

#include <algorithm>

#include "base/shape.h"
#include "data/pipeline/units.h"
#include "data/table/amounts.h"
#include "data/table/cells.h"
#include "data/table/dates.h"
#include "data/table/numbers.h"

namespace hg::sheet {

int HeldRow::filled() const {
  return sizeOf(cells) - static_cast<int>(std::ranges::count_if(cells, &std::string::empty));
}

int HeldRow::values() const { return static_cast<int>(std::ranges::count_if(cells, isValue)); }

int HeldRow::extent() const {
  int extent = sizeOf(cells);
  while (extent > 0 && cells[extent - 1].empty()) --extent;
  return extent;
}

namespace {

/// With a known unit, and set apart from it or with a fraction, since headers such as 5m and 24h are common.
bool isAmount(std::string_view cell) {
  const auto amount = parseAmount(cell, cell.contains(',') ? ',' : '.');
  if (!amount || amount->form != Amount::Form::measure) return amount.has_value();
  return cell.find_first_of(" .,") != std::string_view::npos && data::isUnit(amount->unit);
}

}  // namespace

bool isValue(std::string_view cell) {
  return !cell.empty() &&
         (parseNumber(cell, '.') || parseNumber(cell, ',') || parseDate(cell).isValid() || isAmount(cell));
}

bool isWord(std::string_view cell) { return MissingRules().judge(cell) == Missing::no && !isValue(cell); }

bool holdsValues(HeldRows rows, size_t column) {
  rows = rows.first(std::min<size_t>(rows.size(), 10));
  return 2 * std::ranges::count_if(rows, [&](const HeldRow& row) { return isValue(row[column]); }) > sizeOf(rows);
}

int namedValueColumns(const HeldRow& row, HeldRows below) {
  int count = 0;
  for (size_t i = 0; i < row.cells.size(); ++i) count += isWord(row[i]) && holdsValues(below, i) ? 1 : 0;
  return count;
}

}  // namespace hg::sheet
