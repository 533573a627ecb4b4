// How the mean of a round's updates becomes the next weights. An update is the change that local training made.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/schema.h"
#include "base/typed_array.h"

namespace hg::federated {

struct ServerStrategy {
  enum class Type : uint8_t { fedAvg, fedProx, fedAdam, trimmedMean };
  Type type = Type::fedAvg;
  /// FedProx's pull, which the participants apply.
  double mu = 0.01;
  double learningRate = 0.01;
  double beta1 = 0.9;
  double beta2 = 0.99;
  double epsilon = 1e-3;
  /// The share of the updates that the trimmed mean cuts from each end.
  double trim = 0.2;

  void declare(Fields& f);
};

/// What a stretch of the weights is. Running statistics are measured and not learnt, so no optimiser applies to them.
enum class WeightRole : uint8_t { learnt, mean, variance };

struct WeightStretch {
  int size = 0;
  WeightRole role = WeightRole::learnt;

  void declare(Fields& f) {
    f.requireAll();
    f.add("size", size);
    f.add("role", role).oneOf({"learnt", "mean", "variance"});
  }
};

/// The shared weights, and FedAdam's moments, which are empty until its first round.
struct SharedWeights {
  TypedArray<float> values;
  TypedArray<float> first = {};
  TypedArray<float> second = {};

  void declare(Fields& f) {
    f.add("values", values);
    f.add("first", first);
    f.add("second", second);
  }
};

/// The weights after `round`, counted from 1, whose mean update is `total / divisor`. Fails if one is not finite.
Result<SharedWeights> applyRound(const ServerStrategy& strategy, SharedWeights weights,
                                 std::span<const WeightStretch> layout, std::span<const double> total, double divisor,
                                 int round);

}  // namespace hg::federated
