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
  f.title("Strategy", "How updates become the next weights.");
  f.tag("type", type, std::array{"fedAvg", "fedProx", "fedAdam", "trimmedMean"});
  switch (type) {
    case Type::fedAvg:
      f.title("FedAvg", "The mean of the updates, weighted by examples (McMahan et al. 2017).");
      break;
    case Type::fedProx:
      f.title("FedProx", "FedAvg, with local training drawn towards the round's weights (Li et al. 2020).");
      f.add("mu", mu).range(Range::nonNegative()).help("The strength of the pull.");
      break;
    case Type::fedAdam:
      f.title("FedAdam",
              "Adam on the coordinator, with the weighted mean of the updates as its direction (Reddi et al. 2021).");
      f.add("learningRate", learningRate).range(Range::positive()).help("The coordinator's rate, Flower's `eta`.");
      f.add("beta1", beta1).range(Range::fraction()).help("How much of the mean update a round keeps.");
      f.add("beta2", beta2).range(Range::fraction()).help("How much of the mean square a round keeps.");
      f.add("epsilon", epsilon).range(Range::positive()).help("Flower's `tau`.");
      break;
    case Type::trimmedMean:
      f.title("TrimmedMean",
              "For each parameter, the plain mean of the updates less the highest and the lowest (Yin et al. 2018).");
      f.add("trim", trim)
          .range({0, 0.5, Range::Kind::belowMax})
          .help("The share of the updates that is cut from each end, rounded down.");
      break;
  }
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
