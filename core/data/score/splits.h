// Deals rows to training and held-out parts: stratified, by group, or in order of time.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/result.h"

namespace hg::score {

/// `SplitPlan` in src/data/score/splits.ts. A list that is not given is empty.
struct SplitPlan {
  int rows = 0;
  uint64_t seed = 0;
  std::span<const int> classes;
  std::span<const int> groups;
  std::span<const double> times;
};

/// Lists of rows, each in rising order.
using Parts = std::vector<std::vector<int>>;

/// Gives the training, validation and test rows. Fails with `invalidData` if a part with a share would be empty.
/// Unless it goes by time, every class is trained on, and is tested if it has a second row or group.
Result<Parts> splitRows(const SplitPlan& plan, double validation, double test);
/// Gives the training rows and then the test rows of each fold.
Result<Parts> splitFolds(const SplitPlan& plan, int folds);

}  // namespace hg::score
