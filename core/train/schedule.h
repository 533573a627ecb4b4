// The options that steer a fit from step to step and from epoch to epoch: its learning rate, and when it stops.
#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

#include "base/schema.h"
#include "train/metric_sums.h"

namespace hg {

/// When training counts as stalled.
struct Patience {
  enum class Metric : uint8_t { loss, accuracy };

  int epochs = 3;
  double minDelta = 0;
  Metric metric = Metric::loss;

  void declare(Fields& f);
};

/// What one metric has done from epoch to epoch.
struct PlateauMonitor {
  /// The lowest loss so far, or minus the highest accuracy.
  double best = std::numeric_limits<double>::infinity();
  /// The epochs since then.
  int waited = 0;

  /// Takes an epoch's metrics, and says whether they are the best so far. NaN never is.
  bool improves(const Patience& patience, const MetricSums& epoch);
  bool hasStalled(const Patience& patience) const { return waited >= patience.epochs; }

  /// Before the first epoch the best is null.
  static constexpr const char* kTypeScript = "[best: number | null, waited: number]";
  Result<> read(const Json& json, std::string_view name, const Place& place);
  Json write() const;
};

struct EarlyStopping {
  Patience patience;
  bool restoreBest = true;

  void declare(Fields& f);
};

/// What a schedule has made of the epochs so far.
struct ScheduleState {
  /// The product of its changes.
  double scale = 1;
  PlateauMonitor plateau = {};
};

/// What the optimiser's learning rate is multiplied by, after any warm-up.
struct LearningRateSchedule {
  enum class Type : uint8_t { step, cosine, plateau };

  Type type = Type::step;
  double factor = 1;
  /// step: the epochs between two changes. cosine: the steps of the descent, or zero for all that are left.
  int64_t period = 0;
  Patience patience = {};

  void declare(Fields& f);

  /// The multiplier of one of `steps` steps, counted from 0.
  double scaleAt(const ScheduleState& state, int64_t step, int64_t steps) const;
  /// Takes the metrics of an epoch, counted from 1.
  void endEpoch(ScheduleState& state, int epoch, const MetricSums& metrics) const;
};

}  // namespace hg
