#include "train/diagnostics/probe.h"

#include <algorithm>
#include <bit>

#include "graph/gradients.h"
#include "graph/ops.h"
#include "model/forward.h"
#include "model/noise.h"
#include "train/objective.h"

namespace hg::doctor {
namespace {

/// What the activations of a sample may come to, since all are read back.
constexpr int64_t kMostValues = int64_t{1} << 22;
/// Keeps the logit of a class that never occurs finite.
constexpr double kLeastShare = 1e-7;

/// The outputs that do best without seeing the inputs, given the weights of the terms.
Value constantOutputs(const Loss& loss, Value outputs, Value targets, Value weights) {
  const int batch = outputs.size(0);
  const int each = weights.size(0) / batch;
  // Weighted means over the batch, of [batch, values].
  const auto meanOf = [&](Value values, int columns) {
    const Shape runs{batch, each, values.size(1) / each};
    const Shape shape{batch * values.size(1) / columns, columns};
    const Value spread = reshape(broadcast(reshape(weights, {batch, each, 1}), runs), shape);
    const Value sum = reduceSum(select(spread, reshape(values, shape), 0) * spread, {0}, true);
    return reshape(broadcast(sum / max(reduceSum(abs(spread), {0}, true), 1e-30), shape), outputs.shape());
  };
  const Value rows = flatRows(outputs);
  if (loss.targets == TargetKind::label) {
    const Shape shape{batch * rows.size(1) / loss.classes, loss.classes};
    const Value chances =
        targets.shape() == rows.shape()
            ? targets
            : reshape(equal(iota(*outputs.graph, shape, 1), reshape(targets, {shape[0], 1})), rows.shape());
    return log(meanOf(chances, loss.classes) + kLeastShare);
  }
  // A custom loss may take targets of another shape than the outputs.
  if (rows.size(1) % each != 0) return outputs;
  const Value mean = meanOf(targets.shape() == rows.shape() ? targets : rows, rows.size(1));
  return loss.targets == TargetKind::value ? mean : log(mean + kLeastShare) - log((1 + kLeastShare) - mean);
}

void build(Graph& graph, const ModelGraph& network, const Step& step, Depth depth) {
  const Batch batch = readBatch(graph, network, step);
  const Forwarded net = forward(network, batch.inputs, batch.pass);
  const Objective objective = objectiveOf(network, batch, net);
  const Value total = objective.total;
  graph.output(kTotal, total);
  if (depth == Depth::loss) return;

  std::vector<std::string> names;
  std::vector<Value> weights;
  for (const Weight& weight : network.weights) {
    if (!weight.trainable) continue;
    names.push_back(kGradientPrefix + weight.name);
    weights.push_back(graph.input({weight.name, weight.shape}));
  }
  const std::vector<Value> slopes = gradients(total, weights);
  for (size_t i = 0; i < names.size(); ++i) graph.output(names[i], slopes[i]);
  if (depth == Depth::gradients) return;

  Forwarded constant = net;
  for (size_t i = 0; i < net.outputs.size(); ++i) {
    if (!batch.targets[i]) continue;
    Value& outputs = constant.outputs[i].value;
    outputs = constantOutputs(network.outputs[i].loss, outputs, batch.targets[i], batch.lossWeights[i]);
  }
  graph.output(kMisfit, objective.dataLoss);
  graph.output(kBaseline, objectiveOf(network, batch, constant).dataLoss);
  graph.output(kInputs, flatRows(batch.inputs[0].value));
  graph.output(kTargets, batch.targets[0]);
  for (int i = 0; i < sizeOf(net.layers); ++i) graph.output(activationName(i), flatRows(net.layers[i].value));
}

}  // namespace

std::string activationName(int layer) { return cat("doctor/layer", layer); }

std::vector<int> sampleOf(const Case& it, int most) {
  if (!it.badRows.empty()) return it.badRows;
  int64_t values = it.network.widest;
  for (const LayerSummary& layer : it.network.layers) values += elementCount(layer.output);
  const auto fits = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(kMostValues / values)));
  const int64_t count = std::min<int64_t>({std::max<int64_t>(fits, 2), most, sizeOf(it.rows)});
  return {it.rows.begin(), it.rows.begin() + static_cast<int>(count)};
}

Order probe(const Case& it, const std::vector<int>& rows, Depth depth) {
  const Step step = it.step(StepKind::differentiate, static_cast<int>(std::bit_ceil(rows.size())));
  Run run = it.plan(step, rows);
  run.keys = it.badKeys.empty() ? it.keys(step, 0) : it.badKeys;
  run.keys.resize(kRandomKeys);

  Order order{.program = cat("probe ", static_cast<int>(depth), ", ", step.key(it.network)),
              .build = [&it, step, depth](Graph& graph) { build(graph, it.network, step, depth); },
              .writes = [tables = run.takeTables()] { return Tensors(tables.begin(), tables.end()); },
              .reads = {kTotal},
              .isLive = true};
  if (depth == Depth::loss) return order;
  for (const StepResult& result : step.results(it.network)) order.reads.push_back(result.name);
  if (depth == Depth::gradients) return order;
  order.reads.insert(order.reads.end(), {kMisfit, kBaseline, kInputs, kTargets});
  for (int i = 0; i < sizeOf(it.network.layers); ++i) order.reads.push_back(activationName(i));
  return order;
}

}  // namespace hg::doctor
