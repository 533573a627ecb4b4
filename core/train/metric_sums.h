// Sums over examples, from which the loss and the accuracy follow.
#pragma once

#include <cstdint>
#include <vector>

#include "base/schema.h"

namespace hg {

/// Those of one part of a model's loss: see loss_weights.h.
struct LossSums {
  /// The sum of each batch's loss times its weight, and the sum of those weights.
  double losses = 0;
  double weight = 0;
  /// The labels that were classed correctly, out of those that weigh anything.
  double correct = 0;
  double scored = 0;
  /// What the part counts for in the model's loss.
  double factor = 1;

  void declare(Fields& f);
  /// Examples that all weigh nothing have no loss.
  double loss() const { return weight > 0 ? losses / weight : 0; }
  double accuracy() const { return scored > 0 ? correct / scored : 0; }
};

/// Sums over some examples. A model file holds them.
struct MetricSums {
  /// The parts of the loss. The last has a factor of 1, and for most models it is the only one.
  std::vector<LossSums> leading = {};
  LossSums last = {};
  int64_t examples = 0;

  static MetricSums of(std::vector<LossSums> parts, int64_t examples);
  size_t partCount() const { return leading.size() + 1; }
  LossSums& part(size_t i) { return i < leading.size() ? leading[i] : last; }
  const LossSums& part(size_t i) const { return i < leading.size() ? leading[i] : last; }

  void declare(Fields& f);
  void operator+=(const MetricSums& more);
  /// The weighted sum of the parts' losses.
  double loss() const;
  /// The mean of the accuracies that there are.
  double accuracy() const;
};

/// How far one pass through a data set has come.
struct EpochCursor {
  /// The rows that are done, and their sums.
  int rows = 0;
  MetricSums sums = {};

  void declare(Fields& f);
};

}  // namespace hg
