#include "train/step.h"

#include <algorithm>

#include "compile/program.h"
#include "graph/gradients.h"
#include "graph/ops.h"
#include "nn/forward.h"
#include "nn/noise.h"
#include "train/scaling.h"

namespace hg {
namespace {

/// Bounds the tables of very large batches, whose steps are long enough to run a few at a time.
constexpr int kMaxTableSize = 1 << 16;

/// The stages of a profile. The forward pass and the loss are section 0.
constexpr int kBackwardSection = 1;
constexpr int kUpdateSection = 2;

/// The present step's row of a table: [columns].
Value readTable(Graph& graph, const Step& step, const char* name, int columns) {
  return gather(graph.input({name, {step.maxSteps(), columns}}), stepIndex(graph));
}

void writeLog(Graph& graph, const Step& step, Value loss, Value correct) {
  const Shape shape{step.maxSteps(), kLogColumns};
  const Value entry = correct ? select(iota(graph, shape, 1), correct, loss) : loss;
  graph.output(kLog, select(equal(iota(graph, shape, 0), stepIndex(graph)), entry, graph.input({kLog, shape})));
}

Value batchLoss(const Loss& loss, const Step& step, Value outputs, Value targets) {
  const Value terms = loss.measure(outputs, targets);
  const Value shares = readTable(*outputs.graph, step, kSharesTable, step.batch * step.sharesEach);
  if (step.sharesEach == loss.terms) return sumAll(terms * shares);
  return sumAll(reshape(terms, {step.batch, loss.terms}) * (reshape(shares, {step.batch, 1}) * (1.0 / loss.terms)));
}

std::vector<Source> trainableWeights(const Network& network) {
  std::vector<Source> sources;
  for (const Weight& weight : network.weights) {
    if (weight.trainable) sources.push_back({weight.name, weight.shape});
  }
  return sources;
}

/// What training minimises, and its parts.
struct Objective {
  Value total;
  Value loss;
  Value penalty;
  Value outputs;
  bool isScaled = false;
};

std::vector<Value> slopesOf(const Objective& objective, const std::vector<Source>& sources) {
  std::vector<Value> weights;
  weights.reserve(sources.size());
  for (const Source& source : sources) weights.push_back(objective.total.graph->input(source));
  if (!objective.isScaled) return gradients(objective.total, weights);
  return scaledGradients(objective.loss, objective.penalty, objective.outputs, weights);
}

void updateWeights(Graph& graph, const Network& network, const Step& step, const Optimizer& optimizer,
                   const Objective& objective) {
  const Value scalars = readTable(graph, step, kScalarsTable, kScalarColumns);
  int column = 0;
  const auto nextScalar = [&] { return reshape(slice(scalars, 0, column++, 1), {}); };
  Coefficients<Value> coefficients;
  for (Value* coefficient : coefficients.all()) *coefficient = nextScalar();

  const std::vector<Source> sources = trainableWeights(network);
  graph.beginSection(kBackwardSection);
  std::vector<Value> slopes = slopesOf(objective, sources);
  graph.beginSection(kUpdateSection);
  if (step.clips) clipByGlobalNorm(slopes, nextScalar());
  for (size_t i = 0; i < sources.size(); ++i) optimizer.update(sources[i], slopes[i], coefficients);
}

}  // namespace

int Step::maxSteps() const {
  if (kind > Kind::measure) return 1;
  return std::clamp(kMaxTableSize / (batch * sharesEach), 1, kMaxStepsPerRun);
}

std::string Step::key(const Network& network) const {
  std::string key = cat("kind ", static_cast<int>(kind), ", batch ", batch, " by ", sharesEach, ", pages ", x.size(),
                        " and ", y.size(), x[0].source.type == ElementType::uint8 ? ", pixels" : "",
                        clips ? ", clipped" : "", optimizer ? cat(", ", optimizer->graphKey()) : "");
  if (layer) key += cat(", layer ", *layer);
  for (size_t i = 0; isTraining() && i < network.layers.size(); ++i) {
    if (!network.layers[i].trainable) key += cat(", frozen ", i);
  }
  return key;
}

std::vector<Source> Step::results(const Network& network) const {
  std::vector<Source> results;
  if (logs()) results.push_back({kLog, {maxSteps(), kLogColumns}});
  if (kind == Kind::score || kind == Kind::predict) {
    Shape shape = layer ? network.layers[*layer].output : network.output;
    shape.insert(shape.begin(), batch);
    results.push_back({kPredictions, shape});
  }
  if (kind == Kind::differentiate) {
    for (const Source& weight : trainableWeights(network))
      results.push_back({kGradientPrefix + weight.name, weight.shape});
  }
  return results;
}

void buildStep(Graph& graph, const Network& network, const Step& step, bool scalesLoss) {
  const Loss& loss = network.loss;
  // Past the end of a short batch, the gather repeats the first example, on which every layer is well behaved.
  const Value rows = readTable(graph, step, kRowsTable, step.batch);  // [batch]
  Pass pass{.training = step.isTraining(), .mask = less(kNoRow, rows)};
  if (pass.training && network.isRandom) pass.keys = readTable(graph, step, kKeysTable, kRandomKeys);
  const Forwarded net = forward(network, reshape(gatherRows(step.x, rows), batchShape(rows, network.input)), pass);
  if (step.kind == Step::Kind::predict || step.kind == Step::Kind::score) {
    graph.output(kPredictions, step.layer ? flatRows(net.layers[*step.layer].value) : loss.predict(net.output));
    if (step.kind == Step::Kind::predict) return;
  }

  const Value targets = gatherRows(step.y, rows);
  const Value misfit = batchLoss(loss, step, net.output, targets);
  const Value total = net.penalty ? misfit + net.penalty : misfit;
  const Objective objective{total, misfit, net.penalty, net.output, scalesLoss};
  if (step.kind == Step::Kind::differentiate) {
    const std::vector<Source> sources = trainableWeights(network);
    const std::vector<Value> slopes = slopesOf(objective, sources);
    for (size_t i = 0; i < sources.size(); ++i) graph.output(kGradientPrefix + sources[i].name, slopes[i]);
    return;
  }

  writeLog(graph, step, total,
           loss.correct != nullptr ? sumAll(loss.correct(net.output, targets) * pass.mask) : Value{});
  if (!step.optimizer) return;
  updateWeights(graph, network, step, *step.optimizer, objective);
  for (const auto& [name, value] : net.updates) graph.output(name, value);
}

}  // namespace hg
