#include "train/diagnostics/probe.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "graph/gradients.h"
#include "graph/ops.h"
#include "model/noise.h"
#include "train/objective.h"

namespace hg::doctor {
namespace {

/// What the activations of a sample may come to, since all are read back.
constexpr int64_t kMostValues = int64_t{1} << 22;
/// Keeps the logit of a class that never occurs finite, and the mean of a column that never counts.
constexpr double kLeastShare = 1e-7;
constexpr double kLeastWeight = 1e-30;

/// The mean row of `values`, [rows, columns], as [1, columns]. Each of the `weights` is for an equal run of the values.
Value weightedMean(Value values, Value weights) {
  const int count = weights.size(0);
  const auto run = static_cast<int>(elementCount(values.shape()) / count);
  const Value each = reshape(broadcast(reshape(abs(weights), {count, 1}), {count, run}), values.shape());
  // Padding may hold anything.
  return reduceSum(select(each, values, 0) * each, {0}, true) / max(reduceSum(each, {0}, true), kLeastWeight);
}

/// The outputs that do best without seeing the inputs.
Value constantOutputs(const Loss& loss, Value outputs, Value targets, Value weights) {
  const int batch = outputs.size(0);
  const Value rows = flatRows(outputs);
  if (loss.targets == TargetKind::label) {
    const Shape shape{batch * static_cast<int>(elementCount(loss.target)), loss.classes};
    const bool isSoft = targets.size(1) > elementCount(loss.target);
    const Value chances =
        isSoft ? reshape(targets, shape) : equal(iota(*outputs.graph(), shape, 1), reshape(targets, {shape[0], 1}));
    return reshape(broadcast(log(weightedMean(chances, weights) + kLeastShare), shape), outputs.shape());
  }
  // A custom loss may take targets of another shape than the outputs.
  const Value mean = targets.shape() == rows.shape()
                         ? weightedMean(targets, weights)
                         : weightedMean(rows, reduceSum(reshape(abs(weights), {batch, weights.size(0) / batch}), {1}));
  const Value best = loss.targets == TargetKind::value ? mean : log(mean + kLeastShare) - log((1 + kLeastShare) - mean);
  return reshape(broadcast(best, rows.shape()), outputs.shape());
}

void writeFlow(Graph& graph, Edge edge, const Flow& flow) {
  graph.output(valuesName(edge), flatRows(flow.value));
  if (flow.lengths) graph.output(lengthsName(edge), flow.lengths);
}

void build(Graph& graph, const ModelGraph& network, const Step& step, Depth depth) {
  const Batch batch = readBatch(graph, network, step);
  const Forwarded net = forward(network, batch.inputs, batch.pass);
  const Objective objective = objectiveOf(network, batch, net);
  graph.output(kTotalLoss, objective.total);
  if (depth == Depth::loss) return;

  const std::vector<Source> weights = trainableSources(network);
  const std::vector<Value> found = gradients(objective.total, inputsOf(graph, weights));
  for (size_t i = 0; i < weights.size(); ++i) graph.output(kGradientPrefix + weights[i].name, found[i]);
  if (depth == Depth::gradients) return;

  graph.output(kDataLoss, objective.dataLoss);
  for (int i = 0; i < sizeOf(network.outputs); ++i) {
    const Value targets = batch.targets[i];
    if (!targets) continue;
    const Loss& loss = network.outputs[i].loss;
    const Flow constant{constantOutputs(loss, net.outputs[i].value, targets, batch.lossWeights[i]),
                        net.outputs[i].lengths};
    graph.output(lossName(i), objective.parts[i].mean);
    graph.output(baselineName(i), sumAll(weightedTerms(loss, constant, targets, batch.lossWeights[i])));
    graph.output(targetsName(i), targets);
  }
  for (int i = 0; i < sizeOf(network.inputs); ++i) writeFlow(graph, {i, true}, batch.inputs[i]);
  for (const int layer : network.order) writeFlow(graph, {layer}, net.layers[layer]);
}

std::vector<std::string> readsOf(const ModelGraph& network, Depth depth) {
  std::vector<std::string> names{kTotalLoss};
  if (depth == Depth::loss) return names;
  for (const Source& weight : trainableSources(network)) names.push_back(kGradientPrefix + weight.name);
  if (depth == Depth::gradients) return names;
  names.emplace_back(kDataLoss);
  for (int i = 0; i < sizeOf(network.outputs); ++i)
    names.insert(names.end(), {lossName(i), baselineName(i), targetsName(i)});
  const auto addFlow = [&names](Edge edge) { names.insert(names.end(), {valuesName(edge), lengthsName(edge)}); };
  for (int i = 0; i < sizeOf(network.inputs); ++i) addFlow({i, true});
  for (const int layer : network.order) addFlow({layer});
  return names;
}

}  // namespace

std::vector<int> sampleOf(const Context& context, int most) {
  if (!context.badRows.empty()) return context.badRows;
  int64_t values = context.network.widest;
  for (const LayerSummary& layer : context.network.layers) values += elementCount(layer.output);
  const auto fits = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(kMostValues / values)));
  const int64_t count = std::min<int64_t>({std::max<int64_t>(fits, 2), most, sizeOf(context.rows)});
  return {context.rows.begin(), context.rows.begin() + static_cast<int>(count)};
}

DeviceTask probe(const Context& context, const std::vector<int>& rows, Depth depth) {
  const Step step = context.step(StepKind::differentiate, static_cast<int>(std::bit_ceil(rows.size())));
  Run run = context.plan(step, rows, 0);
  if (!context.badKeys.empty()) run.keys.assign(context.badKeys.begin(), context.badKeys.begin() + kRandomKeys);
  return {.program = cat("probe ", static_cast<int>(depth), ", ", step.key(context.network)),
          .build = [&context, step, depth](Graph& graph) { build(graph, context.network, step, depth); },
          .writes = [tables = tablesOf(std::move(run))] { return tables; },
          .reads = readsOf(context.network, depth),
          .isLive = true};
}

}  // namespace hg::doctor
