// The decisions that steer a fit from step to step and from epoch to epoch: its learning rate, and when it stops.
#pragma once

#include <cstdint>
#include <limits>

#include "base/options.h"
#include "model/losses.h"
#include "train/metric_sums.h"

namespace hg {

/// Watches one metric from epoch to epoch.
struct PlateauMonitor {
  int patience = 1;
  double minDelta = 0;
  bool watchesAccuracy = false;
  /// The lowest loss so far, or minus the highest accuracy.
  double best = std::numeric_limits<double>::infinity();
  /// The epochs since then.
  int waited = 0;

  /// Reads `patience`, `minDelta` and `monitor`.
  static Result<PlateauMonitor> read(Options& options, const Loss& loss);
  /// Takes an epoch's metrics, and says whether they are the best so far. NaN never is.
  bool improves(const MetricSums& epoch);
  bool stalled() const { return waited >= patience; }
};

struct EarlyStopping {
  PlateauMonitor watch;
  bool restoreBest = true;

  static Result<EarlyStopping> parse(const Json& spec, const Loss& loss);
};

/// What the optimiser's learning rate is multiplied by, in the course of one fit.
class LearningRateSchedule {
 public:
  /// Fails with `invalidOption`.
  static Result<LearningRateSchedule> parse(const Json& spec, const Loss& loss, bool streamed);

  /// The multiplier of a step, counted from 0, among the `totalSteps` of the fit.
  double scaleAt(int64_t step, int64_t totalSteps) const;
  /// Takes the metrics of an epoch, counted from 1.
  void endEpoch(int epoch, const MetricSums& metrics);

  bool followsMetrics() const { return kind_ == Kind::plateau; }

  int warmupSteps = 0;

 private:
  /// For its bookmark.
  friend class Job;

  enum class Kind : uint8_t { step, cosine, plateau, constant };

  Kind kind_ = Kind::constant;
  double factor_ = 1;
  /// step: the epochs between two changes. cosine: the steps of the descent, or zero for all that are left.
  int64_t period_ = 0;
  PlateauMonitor watch_;
  /// The product of the changes so far.
  double scale_ = 1;
};

}  // namespace hg
