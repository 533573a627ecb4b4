#include "federated/strategy.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace hg::federated {
namespace {

using Type = ServerStrategy::Type;

/// Flower corrects the moments' bias as if one more round had passed. This does too, so that the two agree.
double correctedRate(const ServerStrategy& adam, int round) {
  return adam.learningRate * std::sqrt(1 - std::pow(adam.beta2, round + 1)) / (1 - std::pow(adam.beta1, round + 1));
}

}  // namespace

void ServerStrategy::declare(Fields& f) {
  f.place = {"task.strategy", "invalidOption"};
  f.tag("type", type, std::array{"fedAvg", "fedProx", "fedAdam", "trimmedMean"});
  if (type == Type::fedProx) f.add("mu", mu).range(Range::nonNegative());
  if (type == Type::fedAdam) {
    f.add("learningRate", learningRate).range(Range::positive());
    f.add("beta1", beta1).range(Range::fraction());
    f.add("beta2", beta2).range(Range::fraction());
    f.add("epsilon", epsilon).range(Range::positive());
  }
  if (type == Type::trimmedMean) f.add("trim", trim).range({0, 0.5, Range::Kind::belowMax});
}

Result<SharedWeights> applyRound(const ServerStrategy& strategy, SharedWeights weights,
                                 std::span<const WeightStretch> layout, std::span<const double> total, double divisor,
                                 int round) {
  auto& [values, first, second] = weights;
  require(total.size() == values.size(), "an update has a value for each weight");
  if (!(divisor > 0)) return fail("invalidWeights", "the updates' weights add up to ", divisor);
  const bool isAdam = strategy.type == Type::fedAdam;
  if (isAdam) {
    first.resize(values.size());
    second.resize(values.size());
  }
  const double rate = isAdam ? correctedRate(strategy, round) : 1;
  size_t i = 0;
  for (const auto& [size, role] : layout) {
    const size_t end = i + size;
    require(end <= values.size(), "the layout fits the weights");
    for (; i < end; ++i) {
      double change = total[i] / divisor;
      if (isAdam && role == WeightRole::learnt) {
        const double mean = (strategy.beta1 * first[i]) + ((1 - strategy.beta1) * change);
        const double square = (strategy.beta2 * second[i]) + ((1 - strategy.beta2) * change * change);
        first[i] = static_cast<float>(mean);
        second[i] = static_cast<float>(square);
        change = rate * mean / (std::sqrt(square) + strategy.epsilon);
      }
      const double next = values[i] + change;
      if (!(std::abs(next) <= std::numeric_limits<float>::max())) {
        return fail("invalidWeights", "the updates would leave a weight that is not finite");
      }
      values[i] = static_cast<float>(role == WeightRole::variance ? std::max(next, 0.0) : next);
    }
  }
  require(i == values.size(), "the layout covers the weights");
  return weights;
}

}  // namespace hg::federated
