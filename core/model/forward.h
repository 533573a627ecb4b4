// One forward pass in the making. The same walk builds a real pass, and tries a model out to find its shapes.
#pragma once

#include <cstdint>
#include <vector>

#include "model/lengths.h"
#include "model/model_graph.h"

namespace hg {

struct Forward {
  enum class Purpose : uint8_t {
    /// To build a model as it is.
    build,
    /// To find a new model's weights.
    declare,
    /// To find the shapes of a model that was made from another. Its lengths mark the inputs whose steps have changed.
    reshape,
  };

  const ModelGraph* model;
  Pass pass;
  Purpose purpose = Purpose::build;
  /// The model itself, if the trial is to write in it what it finds.
  ModelGraph* findings = nullptr;

  std::vector<Flow> inputs = {};
  Forwarded result = {};
  /// By their numbers in a LengthPlan.
  std::vector<Value> lengths = {};
  std::vector<LengthRule> lengthRules = {};
  /// The layers that add to the loss.
  std::vector<int> lossLayers = {};
  int64_t parameters = 0;
  /// The streams of random numbers drawn.
  int streams = 0;
  /// Those of all user-defined layers.
  int operations = 0;

  /// Builds each layer of ModelGraph::order. Only a trial can fail.
  Result<> run(const std::vector<Flow>& given);
  /// Runs on one example, with lengths at the inputs that `isPadded` marks, if any. It meets every error that a real
  /// pass could.
  Result<> runTrial(Graph& graph, const std::vector<bool>& isPadded = {});

  /// The number of a value in `lengths`, or -1 for none.
  int numberOf(Value length) const;
};

/// The value that x reshapes, or else x.
Value beforeReshape(Value x);

}  // namespace hg
