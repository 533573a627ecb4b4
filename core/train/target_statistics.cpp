#include "train/target_statistics.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/series.h"

namespace hg {
namespace {

/// A cross-entropy above that of a guess among as many classes as a model can have.
constexpr double kAbsurdEntropy = 20;

double surprise(double share) { return share > 0 ? -share * logarithm(share) : 0; }

}  // namespace

void TargetStatistics::add(const ModelGraph& network, int output, const Examples& examples, int firstRow,
                           std::span<const float> targets) {
  outputs_.resize(network.outputs.size());
  Sums& sums = outputs_[output];
  const Loss& loss = network.outputs[output].loss;
  const auto columns = static_cast<size_t>(examples.find({TensorUse::targets, output})->info.columns());
  const DataTensor* weights = examples.sampleWeightsOf(output);
  const size_t weightsEach = weights != nullptr ? weights->info.columns() : 1;
  sums.isKnown = sums.isKnown && loss.name != "custom" && loss.normalizes && !loss.ignore && weightsEach == 1 &&
                 std::cmp_equal(columns, elementCount(loss.target)) &&
                 examples.find({TensorUse::outputLengths, output}) == nullptr;
  sums.each.resize(loss.classes > 0 ? loss.classes : columns);
  for (size_t row = 0; row * columns < targets.size(); ++row) {
    const double weight = weights != nullptr ? weights->values[(firstRow + row) * weightsEach] : 1;
    const double gain = loss.normalizes ? 1 : std::abs(weight);
    sums.weight += weight;
    for (size_t column = 0; column < columns; ++column) {
      const double target = targets[(row * columns) + column];
      if (loss.targets == TargetKind::value && target != loss.ignore)
        sums.scale = std::max(sums.scale, gain * target * target);
      if (!loss.normalizes) sums.scale = std::max(sums.scale, gain);
      if (!sums.isKnown) continue;
      if (loss.targets == TargetKind::label) {
        sums.each[static_cast<size_t>(target)] += weight;
      } else if (loss.classes > 0) {
        sums.each[0] += weight * (1 - target);
        sums.each[1] += weight * target;
      } else {
        sums.each[column] += weight * target;
        sums.squares += weight * target * target;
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

ExpectedLoss TargetStatistics::expectedLoss(const ModelGraph& network, const ClassWeights& classWeights) const {
  const ExpectedLoss unknown;
  ExpectedLoss expected{.absurd = 0};
  bool isKnown = outputs_.size() == network.outputs.size() && !network.addsLoss;
  for (size_t i = 0; i < outputs_.size(); ++i) {
    const ModelOutput& output = network.outputs[i];
    if (output.weight == 0 || !output.hasLoss) continue;
    expected.scale += output.weight * outputs_[i].scale;
    isKnown = isKnown && outputs_[i].isKnown && outputs_[i].weight > 0;
    if (!isKnown) continue;
    expected.baseline += output.weight * outputs_[i].baseline(output.loss, classWeights.of(output));
    expected.absurd += output.loss.targets == TargetKind::value ? unknown.absurd : output.weight * kAbsurdEntropy;
  }
  return isKnown ? expected : ExpectedLoss{.scale = expected.scale};
}

}  // namespace hg
