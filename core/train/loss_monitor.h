// Watches the losses that a fit logs anyway, and says when they show a symptom. It is the only part of the doctor that
// a healthy fit runs. It goes step by step, so what it sees does not depend on how the steps were cut into runs.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "base/schema.h"
#include "train/metric_sums.h"
#include "train/target_statistics.h"

namespace hg {

class LossMonitor {
 public:
  void declare(Fields& f);

  /// Readies it for the targets so far. `totalSteps` is zero for a stream, and a model `isNew` before its first step.
  void begin(const ExpectedLoss& expected, int64_t totalSteps, bool isNew);
  /// Steps and epochs count from 1. Those of a resumed fit start later.
  void noteStep(int64_t step, double loss);
  /// An epoch's loss `isSampled` if dropout or a stream makes it vary by itself.
  void noteEpoch(int epoch, const MetricSums& training, bool isSampled);
  /// Follows noteEpoch().
  void noteValidation(double loss);

  bool hasSteps() const { return steps_ > 0; }
  /// Whether the latest loss is of the size that the fit began with, so that the weights are worth going back to.
  bool isCalm() const { return wildSteps_ == 0; }
  /// Each symptom so far, under the code of its finding, with its evidence.
  const Json& symptoms() const { return symptoms_; }

 private:
  void checkFlat();
  void checkSwings();
  void report(const char* code, double loss, Json evidence);

  /// The loss of the best constant prediction, or zero if that is not known.
  double baseline_ = 0;
  /// The largest loss that the first weights and the targets account for.
  double scale_ = 1;
  /// A loss that is hopeless even while it falls.
  double absurd_ = std::numeric_limits<double>::infinity();
  bool isNew_ = false;
  int64_t flatAfter_ = 0;

  /// The latest step, and how many have been seen.
  int64_t step_ = 0;
  int64_t steps_ = 0;
  /// The latest steps in a row whose loss was far above scale_, and how many of them ended in an explosion.
  int wildSteps_ = 0;
  int explodedSteps_ = 0;
  /// The mean loss of each stretch of stretchSteps_ steps. Neighbours merge to keep it short.
  std::vector<double> curve_;
  int64_t stretchSteps_ = 1;
  double stretchSum_ = 0;

  int epoch_ = 0;
  double epochLoss_ = 0;
  /// The latest losses of epochs, or of as many together as drown their own noise.
  std::vector<double> swings_;
  MetricSums block_;
  int bestEpoch_ = 0;
  double bestValidation_ = 0;
  double lossAtBest_ = 0;
  int worseEpochs_ = 0;

  Json symptoms_ = Json::object();
};

}  // namespace hg
