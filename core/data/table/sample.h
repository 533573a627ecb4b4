// A column's different values and how they repeat, in an even sample of its rows.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "data/table/cells.h"
#include "data/table/store.h"

namespace hg::sheet {

/// It views the cells, which must outlive it.
struct Sample {
  /// In the order that they come. Missing values are left out.
  std::vector<std::string_view> levels;
  std::vector<int> counts;
  int present = 0;
  /// How many stretches of equal values there are.
  int runs = 0;
  /// Equal for two columns of a table whose values pair off one to one.
  uint64_t pattern = 0;
};

/// Every column of a table is sampled at the same rows.
Sample sampleOf(const Cells& cells, const MissingRules& rules, int rows, int columns);

}  // namespace hg::sheet
