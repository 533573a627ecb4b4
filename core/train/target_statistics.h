// What the targets of a fit say about its loss, before any training.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "train/class_weights.h"
#include "train/examples.h"

namespace hg {

struct ExpectedLoss {
  /// The loss of the best constant prediction, or zero if that is not known.
  double baseline = 0;
  /// The largest loss that the targets account for.
  double scale = 0;
  /// A loss that is hopeless even while it falls.
  double absurd = std::numeric_limits<double>::infinity();
};

class TargetStatistics {
 public:
  /// Takes whole rows of one output's targets, from `firstRow` of the examples on.
  void add(const ModelGraph& network, int output, const Examples& examples, int firstRow,
           std::span<const float> targets);
  /// For the weighted sum of the losses of the model's outputs.
  ExpectedLoss expectedLoss(const ModelGraph& network, const ClassWeights& classWeights) const;

 private:
  /// Weighted sums over one output's targets.
  struct Sums {
    /// For each class, or else for each column.
    std::vector<double> each;
    double squares = 0;
    double weight = 0;
    /// The largest loss that a target and its weight account for.
    double scale = 0;
    /// Whether every target so far has been a plain one that counts as much as its example.
    bool isKnown = true;

    double baseline(const Loss& loss, std::span<const double> classWeights) const;
  };

  std::vector<Sums> outputs_;
};

}  // namespace hg
