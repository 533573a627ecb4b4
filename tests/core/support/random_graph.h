// Seeded graphs of every primitive at awkward sizes, with data for their inputs.
#pragma once

#include <vector>

#include "graph/evaluate.h"
#include "graph/graph.h"

namespace hg::testing {

/// From this seed on, every third move is a scan.
constexpr int kFirstScanSeed = 100000;
/// From this seed on, the graphs are convolutional networks, with channels enough for Winograd's method.
constexpr int kFirstConvolutionSeed = 200000;

struct RandomGraph {
  Arrays arrays;
  /// The inputs that `loss` can be differentiated by.
  std::vector<Value> weights;
  Value loss;
};

/// Builds a scalar loss into `graph`, and writes it and some inner values. `large` allows sizes at which the compiler
/// splits and tiles.
RandomGraph randomGraph(Graph& graph, int seed, bool large);

/// Adds what a training step would: gradients, and updates of the weights in place.
void addUpdates(Graph& graph, const RandomGraph& random);

}  // namespace hg::testing
