#include "train/diagnostics/probe.h"

#include <algorithm>
#include <bit>

#include "graph/gradients.h"
#include "graph/ops.h"
#include "model/forward.h"
#include "model/noise.h"

namespace hg::doctor {
namespace {

/// What the activations of a sample may come to, since all are read back.
constexpr int64_t kMostValues = int64_t{1} << 22;
/// Keeps the logit of a class that never occurs finite.
constexpr double kLeastShare = 1e-7;

/// The outputs that do best without seeing the inputs. `shares`, [batch * terms], sum to one.
Value constantOutputs(const Loss& loss, Value outputs, Value targets, Value shares) {
  const int terms = shares.size(0);
  const Value column = reshape(shares, {terms, 1});
  if (loss.targets == TargetKind::label) {
    const Shape shape{terms, loss.classes};
    const Value isLabel = equal(iota(*outputs.graph, shape, 1), reshape(targets, {terms, 1}));
    return reshape(broadcast(log(reduceSum(isLabel * column, {0}, true) + kLeastShare), shape), outputs.shape());
  }
  // A custom loss may take targets of another shape than the outputs.
  const Value rows = flatRows(outputs);
  const Value mean = reduceSum((targets.shape() == rows.shape() ? targets : rows) * column, {0}, true);
  const Value best = loss.targets == TargetKind::value ? mean : log(mean + kLeastShare) - log((1 + kLeastShare) - mean);
  return reshape(broadcast(best, rows.shape()), outputs.shape());
}

void build(Graph& graph, const ModelGraph& network, const Step& step, Depth depth) {
  const Loss& loss = network.outputs[0].loss;
  const auto table = [&](const char* name, int columns) {
    return reshape(graph.input({name, {1, columns}}), {columns});
  };
  const Value rows = table(kRowsTable, step.batch);
  Pass pass{.training = true, .mask = less(kNoRow, rows)};
  if (network.isRandom) pass.keys = table(kKeysTable, kRandomKeys);
  const Value x = gatherRows(step.x, rows);
  const Value y = gatherRows(step.y, rows);
  const Forwarded net = forward(network, {{reshape(x, batchShape(rows, network.inputs[0].shape))}}, pass);

  Value shares = table(kSharesTable, step.batch * step.sharesEach);
  if (step.sharesEach != loss.terms) {
    const Value each = reshape(shares, {step.batch, 1}) * (1.0 / loss.terms);
    shares = reshape(broadcast(each, {step.batch, loss.terms}), {step.batch * loss.terms});
  }
  const auto lossOf = [&](Value outputs) { return sumAll(loss.measure(outputs, y) * shares); };
  const Value misfit = lossOf(net.outputs[0].value);
  const Value total = net.penalty ? misfit + net.penalty : misfit;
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

  graph.output(kMisfit, misfit);
  graph.output(kBaseline, lossOf(constantOutputs(loss, net.outputs[0].value, y, shares)));
  graph.output(kInputs, x);
  graph.output(kTargets, y);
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
  Sweep sweep = it.sweep(Step::Kind::differentiate, static_cast<int>(std::bit_ceil(rows.size())), rows);
  const Step step = sweep.step;
  const Run run = sweep.plan(it.examples, 0, 0);
  std::vector<float> keys = it.badKeys.empty() ? it.keys(step, 0) : it.badKeys;
  keys.resize(kRandomKeys);

  Order order{.program = cat("probe ", static_cast<int>(depth), ", ", step.key(it.network)),
              .build = [&it, step, depth](Graph& graph) { build(graph, it.network, step, depth); },
              .writes = [=] { return Tensors{{kRowsTable, run.rows}, {kSharesTable, run.shares}, {kKeysTable, keys}}; },
              .reads = {kTotal},
              .isLive = true};
  if (depth == Depth::loss) return order;
  for (const Source& result : step.results(it.network)) order.reads.push_back(result.name);
  if (depth == Depth::gradients) return order;
  order.reads.insert(order.reads.end(), {kMisfit, kBaseline, kInputs, kTargets});
  for (int i = 0; i < sizeOf(it.network.layers); ++i) order.reads.push_back(activationName(i));
  return order;
}

}  // namespace hg::doctor
