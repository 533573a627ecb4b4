#include "federated/strategy.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "base/options.h"

namespace hg::federated {
namespace {

using Type = ServerStrategy::Type;

std::vector<std::string> typeNames() { return {"fedAvg", "fedProx", "fedAdam", "trimmedMean"}; }

/// Flower corrects the moments' bias as if one more round had passed. This does too, so that the two agree.
double correctedRate(const ServerStrategy& adam, int round) {
  return adam.learningRate * std::sqrt(1 - std::pow(adam.beta2, round + 1)) / (1 - std::pow(adam.beta1, round + 1));
}

}  // namespace

Result<ServerStrategy> readStrategy(const Json& json) {
  Options options(json, "task.strategy", "invalidOption");
  ServerStrategy strategy{static_cast<Type>(HG_TRY(options.choice("type", typeNames())))};
  if (strategy.type == Type::fedProx) strategy.mu = options.number("mu", Range::nonNegative(), 0.01);
  if (strategy.type == Type::fedAdam) {
    strategy.learningRate = options.number("learningRate", Range::positive(), 0.01);
    strategy.beta1 = options.number("beta1", Range::fraction(), 0.9);
    strategy.beta2 = options.number("beta2", Range::fraction(), 0.99);
    strategy.epsilon = options.number("epsilon", Range::positive(), 1e-3);
  }
  if (strategy.type == Type::trimmedMean) strategy.trim = options.number("trim", {0, 0.5, Range::Kind::belowMax}, 0.2);
  HG_TRY(options.finish());
  return strategy;
}

Json describe(const ServerStrategy& strategy) {
  Json json = Json::object({{"type", typeNames()[static_cast<size_t>(strategy.type)]}});
  if (strategy.type == Type::fedProx) json.set("mu", strategy.mu);
  if (strategy.type == Type::fedAdam) {
    json.set("learningRate", strategy.learningRate);
    json.set("beta1", strategy.beta1);
    json.set("beta2", strategy.beta2);
    json.set("epsilon", strategy.epsilon);
  }
  if (strategy.type == Type::trimmedMean) json.set("trim", strategy.trim);
  return json;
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
