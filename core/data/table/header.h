// Finds the rows that name the columns, below any titles and notes.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/table/rows.h"
#include "data/table/store.h"

namespace hg::sheet {

/// Positions among a table's first rows: titles stand before `first`, names before `units`, and rows that only
/// describe the columns before `body`. With no header the three are equal.
struct Header {
  size_t first = 0;
  size_t units = 0;
  size_t body = 0;
  std::vector<std::string> names;
  /// By column, where a row gives types.
  std::vector<Declared> declared;

  bool exists() const { return units > first; }
};

/// The header that is that one row.
Header headerAt(HeldRows rows, size_t at);

/// Takes a table's first rows that are not empty, and the names that its header is expected to have, if any.
Header findHeader(HeldRows rows, std::span<const std::string> expected);

/// The 3 of `column3`, which is what a column with no name is called.
std::optional<int> numberInName(std::string_view name);

}  // namespace hg::sheet
