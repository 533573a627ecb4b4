#include "train/schedule.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/series.h"

namespace hg {

Result<PlateauMonitor> PlateauMonitor::read(Options& options, const Loss& loss) {
  PlateauMonitor watch;
  watch.patience = options.integer("patience", 1, std::numeric_limits<int>::max(), 3);
  watch.minDelta = options.number("minDelta", Range::nonNegative(), 0);
  if (options.has("monitor")) watch.watchesAccuracy = HG_TRY(options.choice("monitor", {"loss", "accuracy"})) == 1;
  if (watch.watchesAccuracy && loss.correct == nullptr) {
    return options.refuse("a regression has no accuracy to monitor; use \"loss\"");
  }
  return watch;
}

bool PlateauMonitor::improves(const MetricSums& epoch) {
  const double value = watchesAccuracy ? -epoch.accuracy() : epoch.loss();
  const bool isBest = value < best - minDelta;
  if (isBest) best = value;
  waited = isBest ? 0 : waited + 1;
  return isBest;
}

Result<EarlyStopping> EarlyStopping::parse(const Json& spec, const Loss& loss) {
  Options options(spec, "earlyStopping", "invalidOption");
  const EarlyStopping stopping{HG_TRY(PlateauMonitor::read(options, loss)), options.flag("restoreBest", true)};
  HG_TRY(options.finish());
  return stopping;
}

Result<LearningRateSchedule> LearningRateSchedule::parse(const Json& spec, const Loss& loss, bool streamed) {
  LearningRateSchedule schedule;
  Options options(spec, "schedule", "invalidOption");
  const auto kind = static_cast<Kind>(HG_TRY(options.choice("type", {"step", "cosine", "plateau"})));
  options.setPlace(cat("schedule (", spec["type"].string(), ")"));
  schedule.kind_ = kind;
  schedule.factor_ = options.number("factor", {0, 1}, kind == Kind::cosine ? 0 : 0.1);
  if (kind == Kind::step) schedule.period_ = static_cast<int64_t>(options.number("every", Range::whole(1)));
  if (kind == Kind::plateau) schedule.watch_ = HG_TRY(PlateauMonitor::read(options, loss));
  if (kind == Kind::cosine) {
    schedule.period_ = static_cast<int64_t>(options.number("steps", Range::whole(1), 0));
    if (streamed && schedule.period_ == 0)
      options.expect("steps", "the length of the descent, since a stream has none");
  }
  HG_TRY(options.finish());
  return schedule;
}

double LearningRateSchedule::scaleAt(int64_t step, int64_t totalSteps) const {
  if (step < warmupSteps) return scale_ * static_cast<double>(step + 1) / warmupSteps;
  if (kind_ != Kind::cosine) return scale_;
  const int64_t length = period_ > 0 ? period_ : totalSteps - warmupSteps;
  const double along = static_cast<double>(std::min(step - warmupSteps, length)) / static_cast<double>(length);
  return factor_ + ((1 - factor_) * (1 + cosine(std::numbers::pi * along)) / 2);
}

void LearningRateSchedule::endEpoch(int epoch, const MetricSums& metrics) {
  if (kind_ == Kind::step && epoch % period_ == 0) scale_ *= factor_;
  if (kind_ == Kind::plateau && !watch_.improves(metrics) && watch_.stalled()) {
    scale_ *= factor_;
    watch_.waited = 0;
  }
}

}  // namespace hg
