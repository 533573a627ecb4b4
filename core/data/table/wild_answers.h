// Finds the slips among a regression's answers. In a skewed target a slip can look like a true giant, but the giant's
// inputs are those of the other large answers, and the slip's are ordinary.
#pragma once

#include <span>
#include <vector>

#include "data/pipeline/dataset.h"

namespace hg::table {

/// An answer is suspect if it is this many times as far from the median as all the others.
constexpr double kSuspectLeap = 4;

/// The rows, in rising order, whose answers are past the fence, or are suspect and belied by their inputs.
/// `inputs` are positions in the Dataset.
std::vector<int> findWildAnswers(const data::Dataset& dataset, const data::Column& target, std::span<const int> inputs);

}  // namespace hg::table
