// Finds recordings that repeat another under a new name or at a new time, whole, trimmed or with a little noise.
#pragma once

#include <span>
#include <vector>

#include "data/series/fields.h"

namespace hg::series {

struct Copies {
  /// For each step, the step that it repeats, or itself.
  std::vector<int> originals;
  /// For each step, its time as its original recording would tell it, so that one cut in time parts both alike.
  std::vector<double> times;
  /// How many recordings repeat another.
  int count = 0;
};

/// Only the columns of numbers count.
Copies findCopiedRecordings(const Timeline& line, std::span<const StepColumn> columns);

}  // namespace hg::series
