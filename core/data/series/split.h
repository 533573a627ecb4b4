// Tells the splitter of a series' steps, and gives each step its part.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "data/series/fields.h"
#include "data/split/splitter.h"

namespace hg::series {

struct SplitWishes {
  std::optional<data::SplitKind> by;
  std::optional<double> validation;
  std::optional<double> test;
  uint64_t seed = 0;
};

struct StepParts {
  std::vector<data::Part> parts;
  data::SplitChoice choice;
  /// For each step of a split by group, a number that it shares with all steps of the same person or thing.
  std::vector<int> subjects;
};

/// The target is the first of the fields and of the columns. Unless they are given, the shares of a forecast grow until
/// each holds its horizon.
Result<StepParts> splitSteps(Series& series, const SeriesField& target, std::span<const StepColumn> columns,
                             int horizon, const SplitWishes& wishes);

}  // namespace hg::series
