// What a private step does otherwise than a plain one. It takes its batch in passes of a fixed size, and each pass adds
// its clipped gradients to sums that the host has started off with the step's noise.
#pragma once

#include <cstdint>
#include <vector>

#include "base/result.h"
#include "train/objective.h"

namespace hg {

/// Followed by a weight's name. The buffer belongs to the program, so no snapshot or file holds it.
constexpr const char* kNoisySumPrefix = "noisy/";

/// The most values that an example has in a private step. Fails with `invalidOption`, naming a layer that mixes
/// examples.
Result<int64_t> widestInPrivateStep(const ModelGraph& network, Step step);

/// Adds a pass to each weight's noisy sum, and gives the new sums.
std::vector<Value> addToNoisySums(Value loss, const Batch& batch, const std::vector<Source>& weights, Value maxNorm);

}  // namespace hg
