// A model's spec, read once into typed nodes and checked, with what follows from it: shapes, weights and losses.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "graph/graph.h"
#include "model/activations.h"
#include "model/layer.h"
#include "model/limits.h"
#include "model/losses.h"
#include "model/pass.h"
#include "model/weight.h"

namespace hg {

struct ModelInput {
  /// Empty where the spec says `input`: the model then takes a plain tensor.
  std::string name;
  /// Of one example.
  Shape shape = {};
  /// If it holds token ids, the bound that they must stay below; otherwise zero.
  int vocabulary = 0;
};

struct ModelOutput {
  /// Empty where the spec says `loss`: the model then gives a plain tensor.
  std::string name;
  /// Of one example.
  Shape shape = {};
  Loss loss = {};
  /// What its loss counts for in the model's.
  double weight = 1;
  /// If not, it takes no targets, and its `loss` serves only to predict: it gives the values as they are.
  bool hasLoss = true;
  /// Its position in ModelGraph::layers.
  int layer = 0;
};

/// What a recurrence carries from one step to the next, such as "lstm1.cell".
struct ModelState {
  std::string name;
  /// Of one example.
  Shape shape;
};

/// Where a layer reads from: a position in ModelGraph::inputs, or in ModelGraph::layers.
struct Edge {
  int index = 0;
  bool isInput = false;
  bool operator==(const Edge&) const = default;
};

/// One row of a model's summary. A block counts only its own work, so the rows add up to the model.
struct LayerSummary {
  std::string name;
  std::string type;
  /// The blocks around it.
  int depth = 0;
  /// Of one example.
  Shape output = {};
  /// Running statistics included. Shared weights count for the layer that owns them.
  int64_t parameters = 0;
  /// To predict one example: two for each multiply-add, and one for each other step of arithmetic.
  int64_t flops = 0;
  bool trainable = true;
};

struct LayerNode : LayerSummary {
  const LayerDef* def = nullptr;
  std::shared_ptr<const Layer> layer = {};
  /// Null for none.
  const Activation* activation = nullptr;
  MatrixOptions matrices = {};
  /// What build() gets. For a block, the ends of its branches.
  std::vector<Edge> inputs = {};
  /// The names in its `from`, if it has one.
  std::vector<std::string> from = {};
  /// The position of the layer whose weights it uses: its own, unless it shares.
  int owner = 0;
  /// The position after the last layer inside it.
  int end = 0;

  /// Its typed options, if it is that kind of layer; otherwise null.
  template <class T>
  const T* as() const {
    return def->create == makeLayer<T> ? static_cast<const T*>(layer.get()) : nullptr;
  }
};

struct ModelGraph {
  /// As it was given. It is kept to be saved, and to be edited by spec_edits.h.
  Json spec;
  std::vector<ModelInput> inputs;
  std::vector<ModelOutput> outputs;
  std::vector<Weight> weights;
  std::vector<ModelState> states;
  /// Every layer, depth first: a block comes before the layers inside it.
  std::vector<LayerNode> layers;
  /// The positions of the layers that a pass builds, each after those that it reads.
  std::vector<int> order;
  /// Whether training reads Pass::keys.
  bool isRandom = false;
  /// Whether a pass gives an addedLoss.
  bool addsLoss = false;
  /// The most values that an example has anywhere, which bounds the batch.
  int64_t widest = 1;

  /// Of one example.
  const Shape& shapeOf(Edge edge) const { return edge.isInput ? inputs[edge.index].shape : layers[edge.index].output; }
  /// The position in `weights` of what a layer reads under that role, or -1.
  int findWeight(const LayerNode& layer, std::string_view role) const;
};

/// The `loss` of an output that has none.
Loss withoutLoss(const Shape& output);

/// Fails with `invalidSpec` or `tooLarge`, naming the place.
Result<ModelGraph> parseModelGraph(const Json& spec);

/// Builds one pass over a batch: from a value for each of the model's inputs to one for each of its outputs. Padding
/// may hold anything, and comes out as zeros. Only inputs that planLengths() has accepted may have lengths.
Forwarded forward(const ModelGraph& model, const std::vector<Flow>& inputs, const Pass& pass = {});

}  // namespace hg
