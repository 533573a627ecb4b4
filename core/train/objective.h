// The first half of a step's graph: a batch of examples, the network's pass over it, and its loss.
#pragma once

#include <vector>

#include "model/model_graph.h"
#include "train/step.h"

namespace hg {

/// The present step's row of one of the tables that step.h describes: [columns].
Value readTable(Graph& graph, const Step& step, const std::string& name, int columns);

struct Batch {
  /// [batch]: the examples' row numbers.
  Value rows;
  /// For each input, as it was given.
  std::vector<Flow> inputs;
  /// For each output, [batch, values], or none.
  std::vector<Value> targets;
  /// For each part of the loss, [batch * weights each].
  std::vector<Value> lossWeights;
  Pass pass;
};

Batch readBatch(Graph& graph, const ModelGraph& network, const Step& step);

/// An output's terms, each times its weight. Each example has an equal run of the first axis.
Value weightedTerms(const Loss& loss, const Flow& output, Value targets, Value weights);

/// 1 for each label that weighs anything and is classed correctly: [batch, labels]. With `countsAll`, 1 for each that
/// weighs anything.
Value correctLabels(const Loss& loss, const Flow& output, Value targets, Value weights, bool countsAll = false);

/// An output's loss, or what the layers add.
struct LossPart {
  /// Its own mean over the batch, and that as it counts in the model's loss. None for an output with no loss.
  Value mean;
  Value weighted;
  /// The one value of the network that it depends on.
  Value source;
};

/// What training minimises.
struct Objective {
  /// As countLossParts() has them.
  std::vector<LossPart> parts;
  /// The sum of the weighted parts, the penalties if there are any, and both together.
  Value dataLoss;
  Value penalty;
  Value total;
};

Objective objectiveOf(const ModelGraph& network, const Batch& batch, const Forwarded& net);

}  // namespace hg
