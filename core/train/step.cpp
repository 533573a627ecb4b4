#include "train/step.h"

#include <algorithm>
#include <array>

#include "compile/program.h"
#include "graph/gradients.h"
#include "graph/ops.h"
#include "model/forward.h"
#include "model/noise.h"
#include "train/correction.h"
#include "train/model.h"
#include "train/private_step.h"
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

Value readShares(Graph& graph, const Step& step) {
  return readTable(graph, step, kSharesTable, step.batch * step.sharesEach);
}

Shape logShape(const Step& step) { return {step.isPrivate() ? 1 : step.maxSteps(), kLogColumns}; }

void writeLog(Graph& graph, const Step& step, Value loss, Value correct) {
  const Shape shape = logShape(step);
  const Value entry = correct ? select(iota(graph, shape, 1), correct, loss) : loss;
  const Value log = graph.input({kLog, shape});
  graph.output(kLog,
               step.isPrivate() ? log + entry : select(equal(iota(graph, shape, 0), stepIndex(graph)), entry, log));
}

Value batchLoss(const Loss& loss, const Step& step, Value outputs, Value targets) {
  const Value terms = loss.measure(outputs, targets);
  const Value shares = readShares(*outputs.graph, step);
  if (step.sharesEach == loss.terms) return sumAll(terms * shares);
  return sumAll(reshape(terms, {step.batch, loss.terms}) * (reshape(shares, {step.batch, 1}) * (1.0 / loss.terms)));
}

Value countCorrect(const Loss& loss, const Step& step, Value outputs, Value targets) {
  if (loss.correct == nullptr) return {};
  const Value isScored = reshape(less(0, readShares(*outputs.graph, step)), {step.batch, step.sharesEach});
  return sumAll(loss.correct(outputs, targets) * isScored);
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
  const std::vector<Value> weights = inputsOf(*objective.total.graph, sources);
  if (!objective.isScaled) return gradients(objective.total, weights);
  return scaledGradients(objective.loss, objective.penalty, objective.outputs, weights);
}

/// Penalties read no example, so they need neither clipping nor noise.
std::vector<Value> noisySlopesOf(const Objective& objective, const std::vector<Source>& sources, const Step& step,
                                 Value maxNorm, Value perExample) {
  Graph& graph = *maxNorm.graph;
  const std::array roots{readTable(graph, step, kRowsTable, step.batch), readShares(graph, step)};
  std::vector<Value> slopes = addToNoisySums(objective.loss, roots, sources, maxNorm);
  const Value penalty = objective.penalty ? objective.penalty : constant(graph, 0);
  const std::vector<Value> pulls = gradients(penalty, inputsOf(graph, sources));
  for (size_t i = 0; i < slopes.size(); ++i) slopes[i] = (slopes[i] * perExample) + pulls[i];
  return slopes;
}

void updateWeights(Graph& graph, const ModelGraph& network, const Step& step, const Optimizer& optimizer,
                   const Objective& objective) {
  const Value scalars = readTable(graph, step, kScalarsTable, kScalarColumns + (step.isPrivate() ? kPassColumns : 0));
  int column = 0;
  const auto nextScalar = [&] { return reshape(slice(scalars, 0, column++, 1), {}); };
  Coefficients<Value> coefficients;
  for (Value* coefficient : coefficients.all()) *coefficient = nextScalar();
  const Value clipNorm = nextScalar();
  const Value applies = step.isPrivate() ? nextScalar() : Value{};
  const Value exampleNorm = step.isPrivate() ? nextScalar() : Value{};

  const std::vector<Source> sources = trainableSources(network);
  graph.beginSection(kBackwardSection);
  std::vector<Value> slopes = step.isPrivate() ? noisySlopesOf(objective, sources, step, exampleNorm, nextScalar())
                                               : slopesOf(objective, sources);
  graph.beginSection(kUpdateSection);
  if (step.clips) clipByGlobalNorm(slopes, clipNorm);
  for (size_t i = 0; i < sources.size(); ++i) optimizer.update(sources[i], slopes[i], coefficients, applies);
}

}  // namespace

int Step::maxSteps() const {
  if (kind > Kind::measure) return 1;
  return std::clamp(kMaxTableSize / (batch * sharesEach), 1, isPrivate() ? passes : kMaxStepsPerRun);
}

std::string Step::key(const ModelGraph& network) const {
  std::string key = cat("kind ", static_cast<int>(kind), ", batch ", batch, " by ", sharesEach, ", pages ", x.size(),
                        " and ", y.size(), x[0].source.type == ElementType::uint8 ? ", pixels" : "",
                        clips ? ", clipped" : "", optimizer ? cat(", ", optimizer->graphKey()) : "");
  if (isPrivate()) key += cat(", private in ", passes);
  if (corrects) key += ", correcting";
  if (layer) key += cat(", layer ", *layer);
  for (size_t i = 0; isTraining() && i < network.layers.size(); ++i) {
    if (!network.layers[i].trainable) key += cat(", frozen ", i);
  }
  return key;
}

std::vector<Source> Step::results(const ModelGraph& network) const {
  std::vector<Source> results;
  if (logs()) results.push_back({kLog, logShape(*this)});
  if (kind == Kind::score || kind == Kind::predict) {
    Shape shape = layer ? network.layers[*layer].output : network.outputs[0].shape;
    shape.insert(shape.begin(), batch);
    results.push_back({kPredictions, shape});
  }
  if (kind == Kind::differentiate) {
    for (const Source& weight : trainableSources(network))
      results.push_back({kGradientPrefix + weight.name, weight.shape});
  }
  return results;
}

void buildStep(Graph& graph, const ModelGraph& network, const Step& step, bool scalesLoss) {
  const Loss& loss = network.outputs[0].loss;
  // Past the end of a short batch, the gather repeats the first example, on which every layer is well behaved.
  const Value rows = readTable(graph, step, kRowsTable, step.batch);  // [batch]
  Pass pass{.training = step.isTraining() && !step.corrects, .mask = less(kNoRow, rows)};
  if (pass.training && network.isRandom) pass.keys = readTable(graph, step, kKeysTable, kRandomKeys);
  const Forwarded net =
      forward(network, {{reshape(gatherRows(step.x, rows), batchShape(rows, network.inputs[0].shape))}}, pass);
  if (step.kind == Step::Kind::predict || step.kind == Step::Kind::score) {
    graph.output(kPredictions,
                 step.layer ? flatRows(net.layers[*step.layer].value) : loss.predict(net.outputs[0].value));
    if (step.kind == Step::Kind::predict) return;
  }

  const Value targets = gatherRows(step.y, rows);
  const Value misfit = batchLoss(loss, step, net.outputs[0].value, targets);
  const Value total = net.penalty ? misfit + net.penalty : misfit;
  const Objective objective{total, misfit, net.penalty, net.outputs[0].value, scalesLoss};
  if (step.kind == Step::Kind::differentiate) {
    const std::vector<Source> sources = trainableSources(network);
    const std::vector<Value> slopes = slopesOf(objective, sources);
    for (size_t i = 0; i < sources.size(); ++i) graph.output(kGradientPrefix + sources[i].name, slopes[i]);
    return;
  }

  // A private step logs sums over examples, so the penalty counts once for each.
  const bool sumsPenalty = step.isPrivate() && net.penalty;
  writeLog(graph, step, sumsPenalty ? misfit + (net.penalty * sumAll(readShares(graph, step))) : total,
           countCorrect(loss, step, net.outputs[0].value, targets));
  if (!step.optimizer) return;
  if (step.corrects) {
    const Correction correction{misfit, net.outputs[0].value, sumAll(pass.mask),
                                readTable(graph, step, kScalarsTable, kScalarColumns)};
    correctWeights(network, correction, slopesOf(objective, trainableSources(network)));
    return;
  }
  updateWeights(graph, network, step, *step.optimizer, objective);
  for (const auto& [name, value] : net.updates) graph.output(name, value);
}

}  // namespace hg
