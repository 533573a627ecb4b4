#include "train/private_step.h"

#include <algorithm>

#include "graph/clipping.h"
#include "graph/ops.h"
#include "train/model.h"

namespace hg {
namespace {

/// A prime that few other axes are a multiple of.
constexpr int kTrialBatch = 7;

std::unexpected<Error> refuseMixing(const ModelGraph& network, const Forwarded& net, Value meeting) {
  // Nodes are numbered as they are made, so the culprit is the layer that was finished next.
  int culprit = -1;
  for (int i = 0; i < sizeOf(net.layers); ++i) {
    const NodeId end = net.layers[i].value.id();
    if (end >= meeting.id() && (culprit < 0 || end < net.layers[culprit].value.id())) culprit = i;
  }
  const bool isLoss = culprit < 0;
  const bool isBatchNorm = !isLoss && network.layers[culprit].type == "batchNorm";
  return fail("invalidOption",
              "privacy: ", isLoss ? "the loss" : cat("layer ", culprit + 1, " (", network.layers[culprit].name, ")"),
              " mixes the examples of a batch, so no clipping bounds what one of them does; ",
              isBatchNorm ? "use layerNorm, or freeze it with trainable: false" : "use one that keeps them apart");
}

/// Examples enter a step by their row numbers and their weights.
ExampleFlow flowOf(const Batch& batch) {
  std::vector<Value> roots = batch.lossWeights;
  roots.insert(roots.begin(), batch.rows);
  return ExampleFlow(roots);
}

}  // namespace

Result<int64_t> widestInPrivateStep(const ModelGraph& network, Step step) {
  Graph graph;
  step.batch = kTrialBatch;
  const Batch batch = readBatch(graph, network, step);
  const Forwarded net = forward(network, batch.inputs, batch.pass);
  const Objective objective = objectiveOf(network, batch, net);
  ExampleFlow flow = flowOf(batch);
  if (flow.holding(objective.dataLoss) != Holding::summed) {
    return refuseMixing(network, net, flow.firstMeeting(objective.dataLoss));
  }
  const std::vector<Value> weights = inputsOf(graph, trainableSources(network));
  return std::max(network.widest, clippedGradients(flow, objective.dataLoss, weights, constant(graph, 1)).widest);
}

std::vector<Value> addToNoisySums(Value loss, const Batch& batch, const std::vector<Source>& weights, Value maxNorm) {
  Graph& graph = *loss.graph();
  ExampleFlow flow = flowOf(batch);
  require(flow.holding(loss) == Holding::summed, "the examples of a private step meet only in the sum of their losses");
  std::vector<Value> sums = clippedGradients(flow, loss, inputsOf(graph, weights), maxNorm).sums;
  for (size_t i = 0; i < sums.size(); ++i) {
    const std::string name = kNoisySumPrefix + weights[i].name;
    sums[i] = graph.input({name, weights[i].shape}) + sums[i];
    graph.output(name, sums[i]);
  }
  return sums;
}

}  // namespace hg
