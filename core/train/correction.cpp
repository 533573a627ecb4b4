#include "train/correction.h"

#include <algorithm>
#include <cmath>

#include "graph/gradients.h"
#include "graph/ops.h"

namespace hg {
namespace {

/// The share of an example's loss that a step removes. With more, noisy examples shake the model.
constexpr double kShare = 0.2;
/// A cross-entropy counts for no more than this, so that a confident mistake takes several steps to mend.
constexpr double kMostSurprise = 4;
/// The most that a step changes the weights, as a share of their norm. In a regression nothing else bounds an outlier.
constexpr double kMostChange = 0.02;
constexpr double kMostChangeForValues = 0.005;
/// Adam moves a weight by up to this many times its rate, when a gradient is far above those before.
constexpr double kMostAdaptiveStep = 3;
constexpr double kNoLimit = 1e18;
constexpr double kLeastSquares = 1e-30;

/// How far an output's loss should fall. Independent noise in n rows adds up as the root of n, so that divides it.
Value wantedDrop(const Loss& loss, const LossPart& part, Value rows) {
  const bool isValue = loss.targets == TargetKind::value;
  const Value size = isValue ? abs(part.mean) : min(abs(part.mean), kMostSurprise);
  const Value drop = size * kShare / sqrt(rows);
  if (isValue && loss.name != "custom") return drop;
  // These losses need not end at zero, as with label smoothing. Their gradient at the outputs says what is left to
  // gain.
  const Value gradient = gradients(part.mean, std::array{part.source})[0];
  const auto labels = static_cast<double>(elementCount(loss.target));
  return drop * min(sqrt(sumAll(gradient * gradient) * rows * labels), 1);
}

/// The same for the model's loss. What layers add is taken as an error in a value.
Value wantedDrop(const ModelGraph& network, const Objective& objective, Value rows) {
  Value sum;
  for (size_t i = 0; i < objective.parts.size(); ++i) {
    if (!objective.parts[i].mean) continue;
    const ModelOutput& output = i < network.outputs.size() ? network.outputs[i] : ModelOutput{};
    Value drop = wantedDrop(output.loss, objective.parts[i], rows);
    if (output.weight != 1) drop = drop * output.weight;
    sum = sum ? sum + drop : drop;
  }
  return sum;
}

}  // namespace

bool isCorrection(const Model& model, int rows) {
  return model.state.onlineBatch == 0 || rows < model.state.onlineBatch;
}

std::array<float, 2> correctionLimits(const ModelGraph& network, const Optimizer& optimizer, double clipNorm) {
  const double rate = optimizer.learningRate / (1 - (optimizer.name() == "sgd" ? optimizer.momentum : 0));
  const auto limit = [](double value) { return static_cast<float>(std::min(value, kNoLimit)); };
  if (optimizer.name() == "sgd") return {limit(rate), limit(clipNorm > 0 ? rate * clipNorm : kNoLimit)};
  double count = 0;
  for (const Source& weight : trainableSources(network)) count += static_cast<double>(elementCount(weight.shape));
  return {limit(kNoLimit), limit(kMostAdaptiveStep * rate * std::sqrt(count))};
}

void correctWeights(const ModelGraph& network, const Objective& objective, const Correction& correction,
                    std::span<const Value> weightGradients) {
  Graph& graph = *correction.rows.graph();
  Value squares = constant(graph, kLeastSquares);
  for (const Value gradient : weightGradients) squares = squares + sumAll(gradient * gradient);
  const auto limit = [&](int column) { return reshape(slice(correction.limits, 0, column, 1), {}); };
  const std::vector<Source> sources = trainableSources(network);
  // Weights that are all zero must still move.
  Value size = constant(graph, 1);
  for (const Value weight : inputsOf(graph, sources)) size = size + sumAll(weight * weight);
  const auto isRegression = [](const ModelOutput& output) {
    return output.hasLoss && output.loss.targets == TargetKind::value;
  };
  const double change = std::ranges::any_of(network.outputs, isRegression) ? kMostChangeForValues : kMostChange;
  const Value length = min(limit(1), sqrt(size) * change);
  const Value rate =
      min(wantedDrop(network, objective, correction.rows) / squares, min(limit(0), length / sqrt(squares)));
  for (size_t i = 0; i < sources.size(); ++i)
    graph.output(sources[i].name, graph.input(sources[i]) - (rate * weightGradients[i]));
}

}  // namespace hg
