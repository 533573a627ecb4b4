// Finds a column that gives the target away.
#pragma once

#include <span>
#include <vector>

#include "data/pipeline/dataset.h"
#include "data/pipeline/task.h"

namespace hg::table {

class LeakFinder {
 public:
  /// Looks at a sample of the rows, each of which has an answer.
  LeakFinder(const data::Target& target, std::span<const int> rows);

  /// Whether the column all but fixes the target: rows that are neighbours in it differ in the target less than a
  /// fiftieth as much as any two rows do. A missing value is a value of its own.
  bool givesAway(const data::Column& column) const;

 private:
  bool hasClasses_;
  /// Shuffled, which breaks ties, since a file may be sorted by its target.
  std::vector<int> rows_;
  /// Each one's rank in the target. Ranks stand for a number, so that its logarithm gives it away as a copy does.
  std::vector<double> ranks_;
  /// How much any two rows differ.
  double chance_ = 0;
  int distinct_ = 0;
};

}  // namespace hg::table
