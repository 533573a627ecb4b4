// What a row of cells shows of itself, before any column has a type.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hg::sheet {

/// Trimmed cells.
using Row = std::span<const std::string_view>;

/// A row that is held back. `number` is as a spreadsheet shows it.
struct HeldRow {
  int number = 0;
  std::vector<std::string> cells;

  HeldRow(int number, Row row) : number(number), cells(row.begin(), row.end()) {}

  /// Empty past the row's end.
  std::string_view operator[](size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view();
  }
  std::vector<std::string_view> views() const { return {cells.begin(), cells.end()}; }
  int filled() const;
  int values() const;
  /// How many cells there are up to the last that is not empty.
  int extent() const;
  /// Whether it has a first cell and no other, as titles and notes do.
  bool isLone() const { return extent() == 1; }
};

using HeldRows = std::span<const HeldRow>;

/// Whether a cell is a number or a date.
bool isValue(std::string_view cell);
/// Whether a cell is neither a value nor missing.
bool isWord(std::string_view cell);
/// Whether most of the first few rows have a value in that column.
bool holdsValues(HeldRows rows, size_t column);
/// How many of a row's words stand at the top of a column of values.
int namedValueColumns(const HeldRow& row, HeldRows below);

}  // namespace hg::sheet
