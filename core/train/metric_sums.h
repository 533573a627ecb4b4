// Sums over examples, from which the loss and the accuracy follow.
#pragma once

#include <cstdint>

#include "base/schema.h"

namespace hg {

/// Sums over some examples.
struct MetricSums {
  /// The sum of each batch's loss times its weight, and the sum of those weights.
  double losses = 0;
  double weight = 0;
  /// The labels that were classed correctly, out of those that weigh anything.
  double correct = 0;
  double scored = 0;
  int64_t examples = 0;

  /// A model file holds these.
  void declare(Fields& f) {
    f.add("losses", losses).nonFinite();
    f.add("weight", weight).nonFinite();
    f.add("correct", correct).nonFinite();
    f.add("scored", scored).range(0);
    f.add("examples", examples).range(0);
  }

  void operator+=(const MetricSums& more) {
    *this = {losses + more.losses, weight + more.weight, correct + more.correct, scored + more.scored,
             examples + more.examples};
  }
  /// Examples that all weigh nothing have no loss.
  double loss() const { return weight > 0 ? losses / weight : 0; }
  double accuracy() const { return scored > 0 ? correct / scored : 0; }
};

/// How far one pass through a data set has come.
struct EpochCursor {
  /// The rows that are done, and their sums.
  int rows = 0;
  MetricSums sums = {};

  void declare(Fields& f) {
    f.add("rows", rows).range(0);
    sums.declare(f);
  }
};

}  // namespace hg
