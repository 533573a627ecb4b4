#include "train/private_step.h"

#include <algorithm>
#include <array>

#include "graph/clipping.h"
#include "graph/ops.h"
#include "model/noise.h"
#include "train/model.h"

namespace hg {
namespace {

/// A prime that few other axes are a multiple of.
constexpr int kTrialBatch = 7;

std::unexpected<Error> refuseMixing(const ModelGraph& network, const Forwarded& net, Value meeting) {
  // Nodes are numbered as they are made, so the culprit is the layer that was finished next.
  int culprit = -1;
  for (int i = 0; i < sizeOf(net.layers); ++i) {
    const NodeId end = net.layers[i].value.id;
    if (end >= meeting.id && (culprit < 0 || end < net.layers[culprit].value.id)) culprit = i;
  }
  const bool isLoss = culprit < 0;
  const bool isBatchNorm = !isLoss && network.layers[culprit].type == "batchNorm";
  return fail("invalidOption",
              "privacy: ", isLoss ? "the loss" : cat("layer ", culprit + 1, " (", network.layers[culprit].name, ")"),
              " mixes the examples of a batch, so no clipping bounds what one of them does; ",
              isBatchNorm ? "use layerNorm, or freeze it with trainable: false" : "use one that keeps them apart");
}

}  // namespace

Result<int64_t> widestInPrivateStep(const ModelGraph& network) {
  Graph graph;
  Shape shape = network.inputs[0].shape;
  shape.insert(shape.begin(), kTrialBatch);
  const std::array roots{
      graph.input({"x", shape}),
      graph.input({"y", {kTrialBatch, static_cast<int>(elementCount(network.outputs[0].loss.target))}}),
      graph.input({"shares", {kTrialBatch * network.outputs[0].loss.terms}})};
  const Forwarded net =
      forward(network, {{roots[0]}}, {.training = true, .keys = graph.input({"keys", {kRandomKeys}})});
  const Value terms = network.outputs[0].loss.measure(net.outputs[0].value, roots[1]) * roots[2];
  ExampleFlow flow(roots);
  if (const Value meeting = flow.firstMeeting(terms)) return refuseMixing(network, net, meeting);
  const std::vector<Value> weights = inputsOf(graph, trainableSources(network));
  return std::max(network.widest, clippedGradients(flow, sumAll(terms), weights, constant(graph, 1)).widest);
}

std::vector<Value> addToNoisySums(Value loss, std::span<const Value> roots, const std::vector<Source>& weights,
                                  Value maxNorm) {
  Graph& graph = *loss.graph;
  ExampleFlow flow(roots);
  require(flow.firstMeeting(loss) == loss, "the examples of a private step meet only in the sum of their losses");
  std::vector<Value> sums = clippedGradients(flow, loss, inputsOf(graph, weights), maxNorm).sums;
  for (size_t i = 0; i < sums.size(); ++i) {
    const std::string name = kNoisySumPrefix + weights[i].name;
    sums[i] = graph.input({name, weights[i].shape}) + sums[i];
    graph.output(name, sums[i]);
  }
  return sums;
}

}  // namespace hg
