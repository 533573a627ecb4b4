// Counts the rows that something happened to, for one warning about them all.
#pragma once

#include <string>
#include <vector>

#include "data/warning.h"

namespace hg::series {

struct Occurrences {
  int count = 0;
  int firstRow = 0;

  void add(int row) { firstRow = count++ == 0 ? row : firstRow; }
  void tell(std::vector<DataWarning>& warnings, const char* code, const std::string& what) const {
    if (count > 0) warnings.push_back({code, cat(what, " (", count, " in all, first at row ", firstRow, ")")});
  }
};

}  // namespace hg::series
