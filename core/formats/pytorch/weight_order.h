// Where PyTorch keeps the elements of each of a model's weights.
#pragma once

#include <vector>

#include "model/model_graph.h"

namespace hg::pytorch {

struct WeightOrder {
  /// Axis i of PyTorch's tensor is axis axes[i] of ours.
  std::vector<int> axes;
  /// For each of our rows, and each position along our last axis, PyTorch's. Empty where they are the same.
  std::vector<int> rows = {};
  std::vector<int> columns = {};
};

/// A weight as a layer reads it, whether it owns it or shares it.
struct LayerWeight : TorchTensor {
  /// In ModelGraph::weights.
  int position = 0;
  /// Its place among those that may be packed in one tensor, and their number.
  int part = 0;
  int parts = 0;
};

/// The names point into the model.
std::vector<LayerWeight> weightsOf(const ModelGraph& model, const LayerNode& layer);

/// One for each of ModelGraph::weights. PyTorch flattens maps with channels first and we with channels last, so the
/// weights that meet such features are reordered too. `channelsFirst` overrides, for the flatten and reshape layers
/// that it names, what is inferred from the layers around them. Fails with `invalidOption` if no reordering gives
/// PyTorch's results.
Result<std::vector<WeightOrder>> findOrders(const ModelGraph& model, const ByName<bool>& channelsFirst);

}  // namespace hg::pytorch
