// Finds the tensor of a PyTorch file that fills each of a network's weights.
#pragma once

#include <vector>

#include "formats/pytorch/layout.h"
#include "formats/pytorch/state_dict.h"

namespace hg::pytorch {

/// A tensor of the right shape for each of ModelGraph::weights, or null for one that `names` leaves as it is. A layer
/// takes the module that `names` gives it, else the one of its own name, else one by shape and order if there is no
/// doubt. Fails with `invalidOption` for a wrong `names`, and otherwise with `invalidWeights`.
Result<std::vector<const Tensor*>> matchTensors(const ModelGraph& network, const std::vector<Layout>& layouts,
                                                const StateDict& file, const Json& names);

/// The first few names, quoted, and how many more there are.
std::string listSome(const std::vector<std::string>& names);

}  // namespace hg::pytorch
