// A model's spec, checked, with what follows from it: shapes, weights and the loss.
#pragma once

#include <cstdint>
#include <vector>

#include "base/json.h"
#include "graph/graph.h"
#include "nn/losses.h"
#include "nn/pass.h"
#include "nn/weight.h"

namespace hg {

struct Network {
  Json spec;
  /// The shapes of one example.
  Shape input;
  Shape output;
  Loss loss;
  std::vector<Weight> weights;
  /// Every layer, depth first: a block comes before the layers inside it.
  std::vector<LayerSummary> layers;
  /// If the input is token ids, the bound that they must stay below; otherwise zero.
  int vocabulary = 0;
  /// Whether training reads Pass::keys.
  bool isRandom = false;
  /// The most values that an example has anywhere, which bounds the batch.
  int64_t widest = 1;
};

/// Fails with `invalidSpec` or `tooLarge`, naming the place.
Result<Network> parseNetwork(const Json& spec);

/// Builds one pass over a batch: from [batch, ...input] to [batch, ...output].
Forwarded forward(const Network& network, Value x, const Pass& pass = {});

}  // namespace hg
