// Deals rows to training and held-out parts by a plan that is settled: stratified, by group, or in order of time.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "data/split/examples.h"

namespace hg::data {

/// A list that is not given is empty.
struct DealPlan {
  int rows = 0;
  uint64_t seed = 0;
  std::span<const int> classes;
  /// With `times`, a group goes by its earliest row, and its rows from a later part's time are in no part.
  std::span<const int> groups;
  /// A row whose time is NaN is trained on.
  std::span<const double> times;
  /// [rows, tags]
  std::span<const uint8_t> tags;
  std::string noun = "rows";
};

/// Fails with `invalidData` if a part with a share would be empty. Unless it goes by time, every class is trained on,
/// and is tested if it has a second row or group.
Result<Split> dealParts(const DealPlan& plan, double validation, double test);
Result<std::vector<Split>> dealFolds(const DealPlan& plan, int folds);

/// Holds out the end of each run of one class within a recording. A step of class -1 goes on with its run.
Split dealRuns(std::span<const int> classes, std::span<const int> recordings, double validation, double test);

}  // namespace hg::data
