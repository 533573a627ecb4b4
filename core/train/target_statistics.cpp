#include "train/target_statistics.h"

#include <algorithm>
#include <cmath>

#include "base/series.h"

namespace hg {
namespace {

/// A cross-entropy above that of a guess among as many classes as a model can have.
constexpr double kAbsurdEntropy = 20;

double surprise(double share) { return share > 0 ? -share * logarithm(share) : 0; }

}  // namespace

void TargetStatistics::add(size_t output, const Loss& loss, std::span<const float> targets,
                           std::span<const float> weights) {
  outputs_.resize(std::max(outputs_.size(), output + 1));
  Sums& sums = outputs_[output];
  const auto columns = static_cast<size_t>(elementCount(loss.target));
  sums.each.resize(loss.classes > 0 ? loss.classes : columns);
  for (size_t row = 0; row * columns < targets.size(); ++row) {
    const double weight = weights.empty() ? 1 : weights[row];
    sums.weight += weight;
    for (size_t column = 0; column < columns; ++column) {
      const double target = targets[(row * columns) + column];
      if (loss.targets == TargetKind::label) {
        if (target >= 0 && target < loss.classes) sums.each[static_cast<size_t>(target)] += weight;
      } else if (loss.classes > 0) {
        sums.each[0] += weight * (1 - target);
        sums.each[1] += weight * target;
      } else {
        sums.each[column] += weight * target;
        sums.squares += weight * target * target;
        sums.largestSquare = std::max(sums.largestSquare, target * target);
      }
    }
  }
}

double TargetStatistics::Sums::baseline(const Loss& loss, std::span<const double> classWeights) const {
  double baseline = 0;
  if (loss.classes > 0) {
    const auto weighed = [&](size_t i) { return each[i] * (classWeights.size() == each.size() ? classWeights[i] : 1); };
    double total = 0;
    for (size_t i = 0; i < each.size(); ++i) total += weighed(i);
    for (size_t i = 0; i < each.size(); ++i) baseline += surprise(weighed(i) / total);
    return baseline;
  }
  const bool isValue = loss.targets == TargetKind::value;
  if (isValue) baseline = squares / weight;
  for (const double sum : each) {
    const double mean = sum / weight;
    baseline += isValue ? -mean * mean : surprise(mean) + surprise(1 - mean);
  }
  baseline = std::max(baseline / static_cast<double>(each.size()), 0.0);
  // These two are estimates for bell-shaped targets. The examination measures them before anything is reported.
  const double deviation = 0.75 * std::sqrt(baseline);
  if (loss.name == "mae") return deviation;
  return loss.name == "huber" ? 0.8 * std::min(baseline / 2, deviation) : baseline;
}

ExpectedLoss TargetStatistics::expectedLoss(const ModelGraph& network, std::span<const double> classWeights) const {
  const ExpectedLoss unknown;
  ExpectedLoss expected{.absurd = 0};
  bool isKnown = outputs_.size() == network.outputs.size();
  for (size_t i = 0; i < outputs_.size(); ++i) {
    const ModelOutput& output = network.outputs[i];
    if (output.weight == 0) continue;
    expected.scale += output.weight * outputs_[i].largestSquare;
    isKnown = isKnown && output.loss.name != "custom" && outputs_[i].weight > 0;
    if (!isKnown) continue;
    expected.baseline += output.weight * outputs_[i].baseline(output.loss, classWeights);
    expected.absurd += output.loss.targets == TargetKind::value ? unknown.absurd : output.weight * kAbsurdEntropy;
  }
  return isKnown ? expected : ExpectedLoss{.scale = expected.scale};
}

}  // namespace hg
