#include "train/loss_monitor.h"

#include <algorithm>
#include <cmath>

namespace hg {
namespace {

/// Multiples of the loss's scale. An explosion must last, or it is only an odd batch.
constexpr double kWild = 10;
constexpr double kExploded = 1e4;
constexpr int kExplodedSteps = 3;

constexpr size_t kLongestCurve = 32;
/// A loss may be flat for half of a fit, within these bounds.
constexpr int64_t kLeastFlatSteps = 100;
constexpr int64_t kMostFlatSteps = 1000;

constexpr size_t kSwingBlocks = 10;
constexpr int kLeastRises = 3;
constexpr int64_t kSampledBlockExamples = 2000;

constexpr int kWorseEpochs = 3;

}  // namespace

void LossMonitor::declare(Fields& f) {
  const auto figure = [&f](const char* name, auto& value) { f.add(name, value).nonFinite(); };
  figure("baseline", baseline_);
  figure("scale", scale_);
  figure("absurd", absurd_);
  f.add("isNew", isNew_);
  f.add("flatAfter", flatAfter_);
  f.add("step", step_);
  f.add("steps", steps_);
  f.add("wildSteps", wildSteps_);
  f.add("explodedSteps", explodedSteps_);
  figure("curve", curve_);
  f.add("stretchSteps", stretchSteps_);
  figure("stretchSum", stretchSum_);
  f.add("epoch", epoch_);
  figure("epochLoss", epochLoss_);
  figure("swings", swings_);
  f.add("block", block_);
  f.add("bestEpoch", bestEpoch_);
  figure("bestValidation", bestValidation_);
  figure("lossAtBest", lossAtBest_);
  f.add("worseEpochs", worseEpochs_);
  f.add("symptoms", symptoms_);
}

void LossMonitor::begin(const ExpectedLoss& expected, int64_t totalSteps, bool isNew) {
  if (steps_ == 0) isNew_ = isNew;
  flatAfter_ = totalSteps > 0 ? std::clamp(totalSteps / 2, kLeastFlatSteps, kMostFlatSteps) : kMostFlatSteps;
  baseline_ = expected.baseline;
  absurd_ = expected.absurd;
  scale_ = std::max(scale_, expected.scale);
}

void LossMonitor::noteStep(int64_t step, double loss) {
  step_ = step;
  const bool isFinite = std::isfinite(loss);
  if (++steps_ == 1 && isFinite) scale_ = std::max(scale_, std::abs(loss));
  wildSteps_ = isFinite && loss <= kWild * scale_ ? 0 : wildSteps_ + 1;
  explodedSteps_ = isFinite && loss <= kExploded * scale_ ? 0 : explodedSteps_ + 1;
  if (!isFinite || explodedSteps_ == kExplodedSteps) {
    report("diverged", loss, Json::object({{"firstBadStep", step - explodedSteps_ + 1}}));
  }

  stretchSum_ += loss;
  if (steps_ % stretchSteps_ != 0) return;
  curve_.push_back(stretchSum_ / static_cast<double>(stretchSteps_));
  stretchSum_ = 0;
  checkFlat();
  if (curve_.size() < kLongestCurve) return;
  for (size_t i = 0; i < kLongestCurve / 2; ++i) curve_[i] = (curve_[2 * i] + curve_[(2 * i) + 1]) / 2;
  curve_.resize(kLongestCurve / 2);
  stretchSteps_ *= 2;
}

/// Flat is no better than a constant prediction, and hardly better than halfway. A converged loss is not flat.
void LossMonitor::checkFlat() {
  if (steps_ < flatAfter_ || explodedSteps_ > 0) return;
  const size_t quarter = curve_.size() / 4;
  double earlier = 0;
  double late = 0;
  for (size_t i = 0; i < quarter; ++i) {
    earlier += curve_[quarter + i] / static_cast<double>(quarter);
    late += curve_[curve_.size() - 1 - i] / static_cast<double>(quarter);
  }
  const bool isPoor = baseline_ > 0 ? late >= 0.97 * baseline_ : isNew_ && late >= 0.97 * curve_[0];
  const bool isStuck = late > 0 && late >= 0.98 * earlier;
  if (isPoor && (isStuck || late > absurd_)) report("flatLoss", late, Json::object({{"losses", curve_}}));
}

void LossMonitor::noteEpoch(int epoch, const MetricSums& training, bool isSampled) {
  epoch_ = epoch;
  epochLoss_ = training.loss();
  block_ += training;
  if (isSampled && block_.examples < kSampledBlockExamples) return;
  if (swings_.size() == kSwingBlocks) swings_.erase(swings_.begin());
  swings_.push_back(block_.loss());
  block_ = {};
  if (swings_.size() == kSwingBlocks) checkSwings();
}

/// Whole epochs see the same examples, so the noise of small batches cancels and what still rises is the weights'
/// doing.
void LossMonitor::checkSwings() {
  // Ripples on a loss that is already small do no harm.
  const double least = 0.05 * (baseline_ > 0 ? baseline_ : std::abs(curve_[0]));
  int rises = 0;
  int falls = 0;
  double trend = 0;
  double total = 0;
  for (size_t i = 0; i < kSwingBlocks; ++i) {
    total += std::abs(swings_[i]);
    trend += i < kSwingBlocks / 2 ? swings_[i] : -swings_[i];
    if (i == 0) continue;
    const double change = swings_[i] - swings_[i - 1];
    if (std::abs(change) > std::max(least, 0.15 * std::min(std::abs(swings_[i]), std::abs(swings_[i - 1])))) {
      (change > 0 ? rises : falls) += 1;
    }
  }
  if (std::min(rises, falls) >= kLeastRises && trend < 0.1 * total && isCalm()) {
    report("oscillation", epochLoss_, Json::object({{"losses", swings_}, {"rises", rises}}));
  }
}

void LossMonitor::noteValidation(double loss) {
  if (!std::isfinite(loss)) return;
  if (bestEpoch_ == 0 || loss < bestValidation_) {
    bestEpoch_ = epoch_;
    bestValidation_ = loss;
    lossAtBest_ = epochLoss_;
  }
  const bool isWorse = loss - bestValidation_ > std::max(0.15 * std::abs(bestValidation_), 0.05 * baseline_);
  const bool fitsCloser = epochLoss_ < loss && lossAtBest_ - epochLoss_ > 0.1 * std::abs(lossAtBest_);
  worseEpochs_ = isWorse && fitsCloser ? worseEpochs_ + 1 : 0;
  if (worseEpochs_ < kWorseEpochs) return;
  report("overfitting", epochLoss_,
         Json::object({{"bestEpoch", bestEpoch_}, {"bestValidationLoss", bestValidation_}, {"validationLoss", loss}}));
}

void LossMonitor::report(const char* code, double loss, Json evidence) {
  if (!symptoms_[code].isNull()) return;
  evidence.set("step", step_);
  // As text, it outlasts a snapshot.
  evidence.set("loss", std::isfinite(loss) ? Json(loss) : Json(cat(loss)));
  symptoms_.set(code, std::move(evidence));
}

}  // namespace hg
