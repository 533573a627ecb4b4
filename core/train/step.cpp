#include "train/step.h"

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "compile/program.h"
#include "graph/gradients.h"
#include "graph/ops.h"
#include "train/correction.h"
#include "train/model.h"
#include "train/objective.h"
#include "train/private_step.h"
#include "train/scaling.h"

namespace hg {
namespace {

/// Bounds the tables of very large batches, whose steps are long enough to run a few at a time.
constexpr int kMaxTableSize = 1 << 16;

/// The stages of a profile. The forward pass and the loss are section 0.
constexpr int kBackwardSection = 1;
constexpr int kUpdateSection = 2;

// The buffers of results. Each is followed by the position of an output, an input or a state.
constexpr const char* kPredictions = "predictions";
constexpr const char* kFinalState = "finalState";
constexpr const char* kInputGradient = "inputGradient";
constexpr const char* kExampleLoss = "exampleLoss";
constexpr const char* kExampleAccuracy = "exampleAccuracy";

Shape logShape(const Step& step) { return {step.isPrivate() ? 1 : step.maxSteps(), step.logColumns()}; }

void writeLog(const ModelGraph& network, const Step& step, const Batch& batch, const Forwarded& net,
              const Objective& objective) {
  Graph& graph = *batch.rows.graph();
  const Shape shape = logShape(step);
  Value entry;
  // Each value fills its column and the later ones. The host reads no accuracy where there is none.
  const auto put = [&](int column, Value value) {
    const Value columns = iota(graph, shape, 1);
    entry = entry ? select(column == 1 ? columns : less(column - 1, columns), value, entry) : value;
  };
  for (int i = 0; i < sizeOf(objective.parts); ++i) {
    const Value mean = objective.parts[i].mean;
    Value loss = mean ? mean : constant(graph, 0);
    if (net.penalty && i + 1 == sizeOf(objective.parts)) {
      // A private step logs sums over examples, so the penalty counts once for each.
      loss = loss + (step.isPrivate() ? net.penalty * sumAll(batch.lossWeights[i]) : net.penalty);
    }
    put(i * kLogColumns, loss);
    if (i == sizeOf(network.outputs) || !mean || network.outputs[i].loss.correct == nullptr) continue;
    put((i * kLogColumns) + 1,
        sumAll(correctLabels(network.outputs[i].loss, net.outputs[i], batch.targets[i], batch.lossWeights[i])));
  }
  const Value log = graph.input({kLog, shape});
  graph.output(kLog,
               step.isPrivate() ? log + entry : select(equal(iota(graph, shape, 0), stepIndex(graph)), entry, log));
}

/// Each example's loss and accuracy for each output, and then its whole loss.
void writePerExample(const ModelGraph& network, const Step& step, const Batch& batch, const Forwarded& net) {
  Graph& graph = *batch.rows.graph();
  const int outputs = sizeOf(network.outputs);
  const auto weightsOf = [&](int part) {
    return readTable(graph, step, lossWeightsTable(sizeOf(step.weightsEach) + part),
                     step.batch * step.weightsEach[part]);
  };
  const auto sumRows = [&](Value terms) {
    return reduceSum(reshape(terms, {step.batch, static_cast<int>(elementCount(terms.shape()) / step.batch)}), {1});
  };
  Value total = net.addedLoss ? net.addedLoss * weightsOf(outputs) : constant(graph, 0);
  for (int i = 0; i < outputs; ++i) {
    const ModelOutput& output = network.outputs[i];
    if (!output.hasLoss) continue;
    const Value loss = sumRows(weightedTerms(output.loss, net.outputs[i], batch.targets[i], weightsOf(i)));
    total = total + (loss * output.weight);
    if (!output.name.empty()) graph.output(cat(kExampleLoss, i), loss);
    if (output.loss.correct == nullptr) continue;
    const auto count = [&](bool countsAll) {
      return sumRows(correctLabels(output.loss, net.outputs[i], batch.targets[i], weightsOf(i), countsAll));
    };
    graph.output(cat(kExampleAccuracy, i), count(false) / max(count(true), 1));
  }
  graph.output(cat(kExampleLoss, outputs), total);
}

void writeInputGradients(const ModelGraph& network, const Step& step, const Batch& batch, const Forwarded& net) {
  Graph& graph = *batch.rows.graph();
  Value quantity;
  if (step.weightsEach.empty()) {
    const Value predictions = predictionsOf(network.outputs[step.chosenOutput].loss, net.outputs[step.chosenOutput]);
    const Value position = slice(readTable(graph, step, kScalarsTable, kScalarColumns), 0, 0, 1);
    quantity = sumAll(select(equal(iota(graph, predictions.shape(), 1), position), predictions, 0));
  } else {
    quantity = objectiveOf(network, batch, net).total;
  }
  std::vector<Value> inputs;
  for (const Flow& input : batch.inputs) inputs.push_back(input.value);
  const std::vector<Value> results = gradients(quantity, inputs);
  for (int i = 0; i < sizeOf(inputs); ++i) {
    if (network.inputs[i].vocabulary == 0) graph.output(cat(kInputGradient, i), flatRows(results[i]));
  }
}

std::vector<Value> gradientsOf(const Objective& objective, const std::vector<Source>& sources, bool scalesLoss) {
  const std::vector<Value> weights = inputsOf(*objective.total.graph(), sources);
  return scalesLoss ? scaledGradients(objective, weights) : gradients(objective.total, weights);
}

/// Penalties read no example, so they need neither clipping nor noise.
std::vector<Value> noisyGradientsOf(const Objective& objective, const std::vector<Source>& sources, const Batch& batch,
                                    Value maxNorm, Value perExample) {
  Graph& graph = *maxNorm.graph();
  std::vector<Value> sums = addToNoisySums(objective.dataLoss, batch, sources, maxNorm);
  const Value penalty = objective.penalty ? objective.penalty : constant(graph, 0);
  const std::vector<Value> penaltyGradients = gradients(penalty, inputsOf(graph, sources));
  for (size_t i = 0; i < sums.size(); ++i) sums[i] = (sums[i] * perExample) + penaltyGradients[i];
  return sums;
}

void updateWeights(const ModelGraph& network, const Step& step, const Optimizer& optimizer, const Batch& batch,
                   const Objective& objective, bool scalesLoss) {
  Graph& graph = *batch.rows.graph();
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
  std::vector<Value> results = step.isPrivate() ? noisyGradientsOf(objective, sources, batch, exampleNorm, nextScalar())
                                                : gradientsOf(objective, sources, scalesLoss);
  graph.beginSection(kUpdateSection);
  if (step.clips) clipByGlobalNorm(results, clipNorm);
  for (size_t i = 0; i < sources.size(); ++i) optimizer.update(sources[i], results[i], coefficients, applies);
}

/// The keys that are not empty.
std::vector<std::string> pathOf(std::initializer_list<std::string_view> keys) {
  std::vector<std::string> path;
  for (const std::string_view key : keys) {
    if (!key.empty()) path.emplace_back(key);
  }
  return path;
}

}  // namespace

void StepResult::declare(Fields& f) {
  f.title("StepResult");
  f.requireAll();
  f.add("name", name);
  f.add("shape", shape);
  f.add("path", path);
  f.add("hasRows", hasRows);
}

int Step::maxSteps() const {
  if (!logs() || details || perExample) return 1;
  return std::clamp(kMaxTableSize / (batch * std::ranges::max(weightsEach)), 1, isPrivate() ? passes : kMaxStepsPerRun);
}

std::string Step::key(const ModelGraph& network) const {
  std::string key =
      cat("kind ", static_cast<int>(kind), ", batch ", batch, " by ", weightsEach, clips ? ", clipped" : "",
          optimizer ? cat(", ", optimizer->graphKey()) : "", details ? ", details" : "",
          perExample ? ", per example" : "", returnsState ? ", with state" : "");
  for (const ShardedTensor& tensor : data) {
    const Source& last = tensor.shards.back().source;
    key += cat(", ", last.name, " of ", tensor.columns(), last.type == ElementType::uint8 ? " pixels" : "");
  }
  if (kind == StepKind::differentiateInputs) key += cat(", output ", chosenOutput);
  if (isPrivate()) key += cat(", private in ", passes);
  if (corrects) key += ", correcting";
  for (size_t i = 0; isTraining() && i < network.layers.size(); ++i) {
    if (!network.layers[i].trainable) key += cat(", frozen ", i);
  }
  return key;
}

std::vector<StepResult> Step::results(const ModelGraph& network) const {
  std::vector<StepResult> results;
  const auto addRows = [&](const char* name, int index, const Shape& example,
                           std::initializer_list<std::string_view> path) {
    results.push_back({cat(name, index), withLeading(batch, example), pathOf(path)});
  };
  if (logs()) results.push_back({kLog, logShape(*this), {}, false});
  const int outputs = sizeOf(network.outputs);
  for (int i = 0; (details || kind == StepKind::predict) && i < outputs; ++i) {
    addRows(kPredictions, i, network.outputs[i].shape, {returnsState ? "predictions" : "", network.outputs[i].name});
    if (details) results.back().path.reset();
  }
  for (int i = 0; returnsState && i < sizeOf(network.states); ++i) {
    addRows(kFinalState, i, network.states[i].shape, {"state", network.states[i].name});
  }
  if (perExample) addRows(kExampleLoss, outputs, {}, {"perExample", "loss"});
  for (int i = 0; perExample && i < outputs; ++i) {
    const ModelOutput& output = network.outputs[i];
    const bool isNamed = !output.name.empty();
    if (isNamed && output.hasLoss) addRows(kExampleLoss, i, {}, {"outputs", output.name, "perExample", "loss"});
    if (!output.hasLoss || output.loss.correct == nullptr) continue;
    addRows(kExampleAccuracy, i, {}, {isNamed ? "outputs" : "", output.name, "perExample", "accuracy"});
  }
  for (int i = 0; kind == StepKind::differentiateInputs && i < sizeOf(network.inputs); ++i) {
    const ModelInput& input = network.inputs[i];
    if (input.vocabulary == 0) addRows(kInputGradient, i, input.shape, {input.name});
  }
  if (kind != StepKind::differentiate) return results;
  for (const Source& weight : trainableSources(network)) {
    results.push_back({kGradientPrefix + weight.name, weight.shape, pathOf({weight.name}), false});
  }
  return results;
}

void buildStep(Graph& graph, const ModelGraph& network, const Step& step, bool scalesLoss) {
  const Batch batch = readBatch(graph, network, step);
  const Forwarded net = forward(network, batch.inputs, batch.pass);
  for (int i = 0; (step.details || step.kind == StepKind::predict) && i < sizeOf(network.outputs); ++i) {
    graph.output(cat(kPredictions, i), predictionsOf(network.outputs[i].loss, net.outputs[i]));
  }
  for (int i = 0; step.returnsState && i < sizeOf(network.states); ++i) {
    const auto state = std::ranges::find(net.finalState, network.states[i].name, &NamedValue::name);
    graph.output(cat(kFinalState, i), flatRows(state->value));
  }
  if (step.kind == StepKind::predict) return;
  if (step.kind == StepKind::differentiateInputs) return writeInputGradients(network, step, batch, net);

  const Objective objective = objectiveOf(network, batch, net);
  const std::vector<Source> sources = trainableSources(network);
  if (step.kind == StepKind::differentiate) {
    const std::vector<Value> results = gradientsOf(objective, sources, scalesLoss);
    for (size_t i = 0; i < sources.size(); ++i) graph.output(kGradientPrefix + sources[i].name, results[i]);
    return;
  }

  writeLog(network, step, batch, net, objective);
  if (step.perExample) writePerExample(network, step, batch, net);
  if (!step.optimizer) return;
  if (step.corrects) {
    const Correction correction{sumAll(batch.pass.mask), readTable(graph, step, kScalarsTable, kScalarColumns)};
    return correctWeights(network, objective, correction, gradientsOf(objective, sources, scalesLoss));
  }
  updateWeights(network, step, *step.optimizer, batch, objective, scalesLoss);
  for (const auto& [name, value] : net.updates) graph.output(name, value);
}

}  // namespace hg
