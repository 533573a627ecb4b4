// Matches the names and shapes of a caller's tensors to a model, before any of their values is seen.
#pragma once

#include <vector>

#include "base/json.h"
#include "train/examples.h"

namespace hg {

/// `data` has x, and any of y, sampleWeights, lengths and initialState. Each is a tensor as parseTensorInfo() reads it,
/// or { byName } with several. `network` is what will run. If that is only a part of `whole`, tensors for the rest are
/// passed over. Fails with `invalidData` or `tooLarge`.
Result<Examples> describeExamples(const ModelGraph& network, const ModelGraph& whole, const Json& data,
                                  bool hasTargets);

/// The size of each input's first axis as `x` has it, or as the model does where `x` does not tell.
std::vector<int> stepsOfInputs(const ModelGraph& network, const Json& x);

}  // namespace hg
