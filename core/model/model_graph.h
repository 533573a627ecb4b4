// A model's spec, checked, with what follows from it: shapes, weights and the loss.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/json.h"
#include "graph/graph.h"
#include "model/losses.h"
#include "model/pass.h"
#include "model/weight.h"

namespace hg {

struct ModelInput {
  std::string name;
  /// Of one example.
  Shape shape = {};
  /// If it holds token ids, the bound that they must stay below; otherwise zero.
  int vocabulary = 0;
};

struct ModelOutput {
  std::string name;
  /// Of one example.
  Shape shape = {};
  Loss loss = {};
  /// What its loss counts for in the model's.
  double weight = 1;
};

struct ModelGraph {
  Json spec;
  std::vector<ModelInput> inputs;
  std::vector<ModelOutput> outputs;
  std::vector<Weight> weights;
  /// Every layer, depth first: a block comes before the layers inside it.
  std::vector<LayerSummary> layers;
  /// Whether training reads Pass::keys.
  bool isRandom = false;
  /// The most values that an example has anywhere, which bounds the batch.
  int64_t widest = 1;
};

/// Fails with `invalidSpec` or `tooLarge`, naming the place.
Result<ModelGraph> parseModelGraph(const Json& spec);

/// Builds one pass over a batch: from a value for each of the model's inputs to one for each of its outputs.
Forwarded forward(const ModelGraph& network, const std::vector<Flow>& inputs, const Pass& pass = {});

}  // namespace hg
