// What the targets of a fit say about its loss, before any training.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "model/model_graph.h"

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
  /// Takes whole rows of one output's targets, with a weight for each row or none. It passes over a label that is no
  /// class.
  void add(size_t output, const Loss& loss, std::span<const float> targets, std::span<const float> weights);
  /// For the weighted sum of the losses of the model's outputs.
  ExpectedLoss expectedLoss(const ModelGraph& network, std::span<const double> classWeights) const;

 private:
  /// Weighted sums over one output's targets.
  struct Sums {
    /// For each class, or else for each column.
    std::vector<double> each;
    double squares = 0;
    double weight = 0;
    double largestSquare = 0;

    double baseline(const Loss& loss, std::span<const double> classWeights) const;
  };

  std::vector<Sums> outputs_;
};

}  // namespace hg
