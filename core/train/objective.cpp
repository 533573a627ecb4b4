#include "train/objective.h"

#include "graph/ops.h"
#include "model/noise.h"
#include "model/padding.h"

namespace hg {
namespace {

/// [batch, values] with zeros at the padded steps of `output`, whatever they held.
Value withoutPadding(Value rows, const Flow& output) {
  if (!output.lengths) return rows;
  const int steps = output.value.size(1);
  return flatRows(fillPadding(reshape(rows, {rows.size(0), steps, rows.size(1) / steps}), output.lengths));
}

/// An example's weights, [batch * each], for each of its `columns`. A single one is left to broadcast.
Value spreadWeights(Value weights, int batch, int columns) {
  const int each = weights.size(0) / batch;
  if (each == 1 || each == columns) return reshape(weights, {batch, each});
  return reshape(broadcast(reshape(weights, {batch, each, 1}), {batch, each, columns / each}), {batch, columns});
}

}  // namespace

Value readTable(Graph& graph, const Step& step, const std::string& name, int columns) {
  return gather(graph.input({name, {step.maxSteps(), columns}}), stepIndex(graph));
}

Batch readBatch(Graph& graph, const ModelGraph& network, const Step& step) {
  Batch batch;
  // Past the end of a short batch, the gather repeats the first example, on which every layer is well behaved.
  const Value rows = batch.rows = readTable(graph, step, kRowsTable, step.batch);
  batch.pass = {.training = step.isTraining() && !step.corrects, .mask = less(kNoRow, rows)};
  if (batch.pass.training && network.isRandom) batch.pass.keys = readTable(graph, step, kKeysTable, kRandomKeys);
  batch.inputs.resize(network.inputs.size());
  batch.targets.resize(network.outputs.size());
  for (const ShardedTensor& tensor : step.data) {
    const auto [use, index] = tensor.key;
    const Value values = gatherRows(tensor, rows);
    if (use == TensorUse::inputs)
      batch.inputs[index].value = reshape(values, batchShape(rows, network.inputs[index].shape));
    if (use == TensorUse::lengths) batch.inputs[index].lengths = reshape(values, {step.batch});
    if (use == TensorUse::targets) batch.targets[index] = values;
    if (use == TensorUse::initialState) {
      const ModelState& state = network.states[index];
      batch.pass.initialState.push_back({state.name, reshape(values, batchShape(rows, state.shape))});
    }
  }
  for (int part = 0; part < sizeOf(step.weightsEach); ++part) {
    batch.lossWeights.push_back(readTable(graph, step, lossWeightsTable(part), step.batch * step.weightsEach[part]));
  }
  return batch;
}

Value weightedTerms(const Loss& loss, const Flow& output, Value targets, Value weights) {
  const int batch = targets.size(0);
  const int count = weights.size(0);
  Value outputs = output.value;
  targets = withoutPadding(targets, output);
  // A user's function may not be finite where it does not count. Selecting stops a NaN, which a weight of 0 would not.
  const bool isGuarded = loss.name == "custom" && loss.ignore;
  if (isGuarded) {
    const Value rows = flatRows(outputs);
    if (rows.size(1) % (count / batch) == 0) {
      outputs = reshape(select(spreadWeights(weights, batch, rows.size(1)), rows, stopGradient(rows)), outputs.shape());
    }
  }
  Value terms =
      loss.measurePadded ? *loss.measurePadded({outputs, output.lengths}, targets) : loss.measure(outputs, targets);
  if (isGuarded) terms = select(spreadWeights(weights, batch, terms.size(1)), terms, 0);

  // The terms that share a weight.
  const int run = static_cast<int>(elementCount(terms.shape()) / count);
  if (terms.rank() == 2 && count == batch) return reduceSum(terms, {1}) * (1.0 / run) * weights;
  if (run == 1) return terms * reshape(weights, terms.shape());
  return reshape(terms, {count, run}) * (reshape(weights, {count, 1}) * (1.0 / run));
}

Value correctLabels(const Loss& loss, const Flow& output, Value targets, Value weights, bool countsAll) {
  const Value correct = loss.correct(output.value, withoutPadding(targets, output));
  const Value isScored =
      spreadWeights(less(0, loss.normalizes ? weights : abs(weights)), correct.size(0), correct.size(1));
  return countsAll ? broadcast(isScored, correct.shape()) : correct * isScored;
}

Objective objectiveOf(const ModelGraph& network, const Batch& batch, const Forwarded& net) {
  Objective objective;
  objective.parts.resize(batch.lossWeights.size());
  for (size_t i = 0; i < objective.parts.size(); ++i) {
    LossPart& part = objective.parts[i];
    if (i < network.outputs.size() && batch.targets[i]) {
      const ModelOutput& output = network.outputs[i];
      part.source = net.outputs[i].value;
      part.mean = sumAll(weightedTerms(output.loss, net.outputs[i], batch.targets[i], batch.lossWeights[i]));
      part.weighted = output.weight == 1 ? part.mean : part.mean * output.weight;
    } else if (i == network.outputs.size() && net.addedLoss) {
      part.source = net.addedLoss;
      part.weighted = part.mean = sumAll(net.addedLoss * batch.lossWeights[i]);
    } else {
      continue;
    }
    objective.dataLoss = objective.dataLoss ? objective.dataLoss + part.weighted : part.weighted;
  }
  require(!!objective.dataLoss, "a model that is measured has a loss");
  objective.penalty = net.penalty;
  objective.total = net.penalty ? objective.dataLoss + net.penalty : objective.dataLoss;
  return objective;
}

}  // namespace hg
