// Finds the tensor of a PyTorch file that fills each of a model's weights.
#pragma once

#include <vector>

#include "formats/pytorch/state_dict.h"
#include "formats/pytorch/weight_order.h"

namespace hg::pytorch {

struct Match {
  /// In ModelGraph::weights.
  int weight = 0;
  /// Of the right shape. Where the file packs several weights in one tensor, it is that tensor's part.
  Tensor tensor;
};

/// A match for each weight that `names` does not leave as it is, and a further one for each copy that the file has of
/// a shared weight. A layer takes the module that `names` gives it, else the one of its own name, else one by shape and
/// order if there is no doubt. Fails with `invalidOption` for a wrong `names`, and otherwise with `invalidWeights`.
Result<std::vector<Match>> matchTensors(const ModelGraph& model, const std::vector<WeightOrder>& orders,
                                        const StateDict& file, const ByName<Json>& names);

/// The first few names, quoted, and how many more there are.
std::string listSome(const std::vector<std::string>& names);

}  // namespace hg::pytorch
