// Joins the columns that say which rows belong together, such as a patient's number and e-mail address.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hg::score {

struct GroupPlan {
  /// Each has a code from 0 for every row, or -1 for none.
  std::vector<std::span<const int>> columns;
  /// Each row's class, or -1. It is empty if there are no classes.
  std::span<const int> classes;
  /// The first column was asked for by name, and counts whatever it leaves.
  bool isFirstGiven = false;
  /// Once some column has made groups, another must leave this many.
  int least = 0;
  /// Only one column makes groups, so that no row has a say in the group of another.
  bool isSingle = false;
};

struct Groups {
  /// For each row, the first row of its group.
  std::vector<int> firsts;
  /// For each column, whether every value's rows are in one group.
  std::vector<int> areKept;
};

/// Rows that share a value in any column are one group. The columns are taken in turn, and one is passed over if it
/// would leave nothing to hold out, as the two sides of a table of ratings do.
Groups joinGroups(const GroupPlan& plan);

/// For each example, the first with the same fingerprint.
std::vector<int> firstCopies(std::span<const uint64_t> prints);

}  // namespace hg::score
