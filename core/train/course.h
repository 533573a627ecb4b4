// The decisions that steer a fit from step to step and from epoch to epoch: its learning rate, and when it stops.
#pragma once

#include <cstdint>
#include <limits>

#include "base/options.h"
#include "model/losses.h"

namespace hg {

/// Sums over some examples.
struct Tally {
  /// The sum of each batch's loss times its weight, and the sum of those weights.
  double losses = 0;
  double weight = 0;
  /// The labels that were classed correctly, out of those that weigh anything.
  double correct = 0;
  double scored = 0;
  int64_t examples = 0;

  void operator+=(const Tally& more) {
    *this = {losses + more.losses, weight + more.weight, correct + more.correct, scored + more.scored,
             examples + more.examples};
  }
  /// Examples that all weigh nothing have no loss.
  double loss() const { return weight > 0 ? losses / weight : 0; }
  double accuracy() const { return scored > 0 ? correct / scored : 0; }
};

/// Watches one metric from epoch to epoch.
struct Watch {
  int patience = 1;
  double minDelta = 0;
  bool watchesAccuracy = false;
  /// The lowest loss so far, or minus the highest accuracy.
  double best = std::numeric_limits<double>::infinity();
  /// The epochs since then.
  int waited = 0;

  /// Reads `patience`, `minDelta` and `monitor`.
  static Result<Watch> read(Options& options, const Loss& loss);
  /// Takes an epoch's metrics, and says whether they are the best so far. NaN never is.
  bool improves(const Tally& epoch);
  bool stalled() const { return waited >= patience; }
};

struct EarlyStopping {
  Watch watch;
  bool restoreBest = true;

  static Result<EarlyStopping> parse(const Json& spec, const Loss& loss);
};

/// What the optimiser's learning rate is multiplied by, in the course of one fit.
class RateSchedule {
 public:
  /// Fails with `invalidOption`.
  static Result<RateSchedule> parse(const Json& spec, const Loss& loss, bool streamed);

  /// The multiplier of a step, counted from 0, among the `totalSteps` of the fit.
  double scaleAt(int64_t step, int64_t totalSteps) const;
  /// Takes the metrics of an epoch, counted from 1.
  void endEpoch(int epoch, const Tally& metrics);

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
  Watch watch_;
  /// The product of the changes so far.
  double scale_ = 1;
};

}  // namespace hg
