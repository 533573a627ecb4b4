// Where PyTorch keeps the elements of each of a network's weights.
#pragma once

#include <vector>

#include "model/model_graph.h"

namespace hg::pytorch {

struct Layout {
  /// Axis i of PyTorch's tensor is axis axes[i] of ours.
  std::vector<int> axes;
  /// For each of our rows, and each position along our last axis, PyTorch's. Empty where they are the same.
  std::vector<int> rows = {};
  std::vector<int> columns = {};
  /// Whether the layer is a recurrence that reads from the end.
  bool isReversed = false;
};

/// One for each of ModelGraph::weights. PyTorch flattens maps with channels first and we with channels last, so the
/// weights that meet such features are reordered too. `channelsFirst` overrides, for the flatten and reshape layers
/// that it names, what is inferred from the layers around them. Fails with `invalidOption` if no reordering gives
/// PyTorch's results.
Result<std::vector<Layout>> findLayouts(const ModelGraph& network, const Json& channelsFirst);

}  // namespace hg::pytorch
