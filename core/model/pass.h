// What a forward pass is told, and what it gives back.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "graph/graph.h"

namespace hg {

struct Pass {
  /// Turns on dropout, augmentation, batch statistics and penalties.
  bool training = false;
  /// [batch]: 1 for a real row, and 0 past the end of a short batch. With none, every row is real.
  Value mask = {};
  /// [kRandomKeys]: the step's randomKeys(). Needed to train a network that isRandom.
  Value keys = {};
};

struct NamedValue {
  std::string name;
  Value value;
};

/// What flows between layers.
struct Flow {
  /// [batch, ...].
  Value value;
  /// [batch]: the real steps of each sequence, along axis 1. None if there is no padding.
  Value lengths = {};
};

struct Forwarded {
  /// In the order of ModelGraph::outputs.
  std::vector<Flow> outputs;
  /// Each layer's output after its activation, in the order of ModelGraph::layers.
  std::vector<NamedValue> layers;
  /// A scalar: the L1 and L2 penalties of the weights that learn. None if there are none, or outside training.
  Value penalty;
  /// The next values of running statistics, for Graph::output().
  std::vector<NamedValue> updates;
};

/// One row of a model's summary. A block counts only its own work, so the rows add up to the model.
struct LayerSummary {
  std::string name;
  std::string type;
  /// The blocks around it.
  int depth = 0;
  /// Of one example.
  Shape output = {};
  /// Running statistics included.
  int64_t parameters = 0;
  /// To predict one example: two for each multiply-add, and one for each other step of arithmetic.
  int64_t flops = 0;
  bool trainable = true;
};

}  // namespace hg
