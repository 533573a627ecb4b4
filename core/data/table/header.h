// Finds the row that names the columns, below any titles and notes.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hg::sheet {

/// A row that is held back. `number` is as a spreadsheet shows it.
struct HeldRow {
  int number = 0;
  std::vector<std::string> cells;
};

struct TableStart {
  /// A position among the rows.
  size_t first = 0;
  /// Whether that row names the columns. If not, it is data.
  bool isHeader = true;
};

/// Takes a file's first rows that are not empty, and the names that its header is expected to have, if any.
TableStart findStart(std::span<const HeldRow> rows, std::span<const std::string> expected);

/// Whether the first row below a header gives units: it has words above numbers or dates, and no value.
bool startsWithUnits(std::span<const HeldRow> body);

/// How many cells there are up to the last that is not empty.
int extentOf(const HeldRow& row);

/// Whether a cell is a number or a date.
bool isValue(std::string_view cell);

}  // namespace hg::sheet
