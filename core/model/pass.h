// What a forward pass is told, and what it gives back.
#pragma once

#include <string>
#include <vector>

#include "graph/graph.h"

namespace hg {

struct NamedValue {
  std::string name;
  Value value;
};

struct Pass {
  /// Turns on dropout, augmentation, batch statistics and penalties.
  bool training = false;
  /// [batch]: 1 for a real row, and 0 past the end of a short batch. With none, every row is real.
  Value mask = {};
  /// [kRandomKeys]: the step's randomKeys(). Needed to train a model that isRandom.
  Value keys = {};
  /// Any of ModelGraph::states, each [batch, ...], for a recurrence to start from.
  std::vector<NamedValue> initialState = {};
};

/// What flows between layers.
struct Flow {
  /// [batch, ...]. Once it has entered a pass, its padding is zeros.
  Value value;
  /// [batch]: the real steps of each sequence, along axis 1. None if there is no padding.
  Value lengths = {};
};

/// One layer's part in a pass. The flow itself is its output, after the activation.
struct LayerFlow : Flow {
  Value beforeActivation = {};
  std::vector<Flow> inputs = {};
};

struct Forwarded {
  /// In the order of ModelGraph::outputs.
  std::vector<Flow> outputs;
  /// In the order of ModelGraph::layers. Empty for one that is not in ModelGraph::order.
  std::vector<LayerFlow> layers;
  /// A scalar: the L1 and L2 penalties of the weights that learn. None if there are none, or outside training.
  Value penalty;
  /// [batch]: what layers add to each example's loss, in training or not. None unless the model addsLoss.
  Value addedLoss;
  /// The next values of running statistics, for Graph::output().
  std::vector<NamedValue> updates;
  /// Each of ModelGraph::states after the last step.
  std::vector<NamedValue> finalState;
};

/// The shape of one example of a batch.
inline Shape exampleShape(Value batch) {
  const Shape shape = batch.shape();
  return {shape.begin() + 1, shape.end()};
}

/// A shape with a first axis added.
inline Shape withLeading(int size, Shape shape) {
  shape.insert(shape.begin(), size);
  return shape;
}

/// The shape of as many examples as `batch` has.
inline Shape batchShape(Value batch, const Shape& example) { return withLeading(batch.size(0), example); }

}  // namespace hg
