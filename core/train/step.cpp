#include "train/step.h"

#include <algorithm>

#include "compile/program.h"
#include "graph/gradients.h"
#include "graph/ops.h"
#include "train/model.h"

namespace hg {
namespace {

/// Bounds the tables of very large batches, whose steps are long enough to run a few at a time.
constexpr int kMaxTableSize = 1 << 16;

/// The present step's row of a table: [columns].
Value readTable(Graph& graph, const Step& step, const char* name, int columns) {
  return gather(graph.input({name, {step.maxSteps(), columns}}), stepIndex(graph));
}

void writeLog(Graph& graph, const Step& step, Value loss, Value correct) {
  const Shape shape{step.maxSteps(), kLogColumns};
  const Value entry = correct ? select(iota(graph, shape, 1), correct, loss) : loss;
  graph.output(kResult, select(equal(iota(graph, shape, 0), stepIndex(graph)), entry, graph.input({kResult, shape})));
}

void updateWeights(Graph& graph, const Network& network, const Step& step, const Optimizer& optimizer, Value loss) {
  const Value scalars = readTable(graph, step, kScalarsTable, kScalarColumns);
  int column = 0;
  const auto nextScalar = [&] { return reshape(slice(scalars, 0, column++, 1), {}); };
  Coefficients<Value> coefficients;
  for (Value* coefficient : coefficients.all()) *coefficient = nextScalar();

  const std::vector<Source> sources = weightSources(network);
  std::vector<Value> weights;
  weights.reserve(sources.size());
  for (const Source& source : sources) weights.push_back(graph.input(source));
  std::vector<Value> slopes = gradients(loss, weights);
  if (step.clips) clipByGlobalNorm(slopes, nextScalar());
  for (size_t i = 0; i < sources.size(); ++i) optimizer.update(sources[i], slopes[i], coefficients);
}

}  // namespace

int Step::maxSteps() const { return task == Task::predict ? 1 : std::clamp(kMaxTableSize / batch, 1, kMaxStepsPerRun); }

std::string Step::key() const {
  return cat("batch ", batch, ", pages ", x.size(), " and ", y.size(),
             x[0].source.type == ElementType::uint8 ? ", pixels" : "", clips ? ", clipped" : "",
             optimizer ? cat(", ", optimizer->graphKey()) : "");
}

void buildStep(Graph& graph, const Network& network, const Step& step) {
  const Loss& loss = *network.loss;
  const Value rows = readTable(graph, step, kRowsTable, step.batch);  // [batch]
  Shape inputShape = network.input;
  inputShape.insert(inputShape.begin(), step.batch);
  const Value outputs = reshape(forward(network, reshape(gatherRows(step.x, rows), inputShape)),
                                {step.batch, static_cast<int>(elementCount(network.output))});
  if (step.task == Task::predict) {
    graph.output(kResult, loss.predict(outputs));
    return;
  }

  const Value targets = gatherRows(step.y, rows);
  const Value batchLoss = sumAll(loss.measure(outputs, targets) * readTable(graph, step, kSharesTable, step.batch));
  const Value correct = loss.correct != nullptr ? sumAll(loss.correct(outputs, targets) * less(kNoRow, rows)) : Value{};
  writeLog(graph, step, batchLoss, correct);
  if (step.optimizer) updateWeights(graph, network, step, *step.optimizer, batchLoss);
}

}  // namespace hg
