#include "train/private_sweep.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compile/program.h"
#include "model/noise.h"
#include "train/private_step.h"

namespace hg {
namespace {

/// What a pass aims to stay under: its examples, and the values of its widest tensor.
constexpr int64_t kLargestPass = 512;
constexpr int64_t kPassValues = int64_t{1} << 21;
/// Passes have room for a batch this many deviations above the mean. More would waste work at every step, and fewer
/// would add a pass to too many: at 2, it is about one step in 40.
constexpr double kSpareDeviations = 2;
/// Whole tiles on every back end.
constexpr int kPassUnit = 8;

}  // namespace

Result<PrivateSweep> PrivateSweep::create(const ModelGraph& network, const Settings& settings, int rows, Step& step) {
  const PrivacyOptions privacy = settings.privacy.value_or(PrivacyOptions{});
  const double examples = privacy.examples > 0 ? privacy.examples : rows;
  PrivateSweep sweep;
  sweep.clipNorm_ = privacy.clipNorm;
  sweep.expectedBatch_ = std::min<double>(settings.config.batchSize, examples);
  sweep.sampleRate_ = sweep.expectedBatch_ / examples;
  sweep.stepsPerEpoch_ = static_cast<int64_t>(std::ceil(examples / sweep.expectedBatch_));

  const int64_t widest = HG_TRY(widestInPrivateStep(network));
  if (widest * 2 > kMaxTensorSize) {
    return fail("tooLarge", "privacy: clipping needs ", widest,
                " values for one example, which do not fit; use smaller layers or examples");
  }
  // The bound on the deviation leaves the rate out, so that data sets of all sizes share a program.
  const double spare = sweep.sampleRate_ < 1 ? kSpareDeviations * std::sqrt(sweep.expectedBatch_) : 0;
  const auto room = static_cast<int64_t>(std::ceil(sweep.expectedBatch_ + spare));
  const int64_t passes = ceilDiv(room, std::clamp<int64_t>(kPassValues / widest, kPassUnit, kLargestPass));
  const int64_t size = ceilDiv(room, passes * kPassUnit) * kPassUnit;
  step.batch = static_cast<int>(std::min(size, kMaxTensorSize / widest));
  step.passes = static_cast<int>(std::min<int64_t>(passes + 1, kMaxStepsPerRun));
  for (const Source& weight : trainableSources(network)) sweep.noise_.emplace_back(elementCount(weight.shape));
  return sweep;
}

void PrivateSweep::begin(int steps, std::vector<float> scalars, double noiseMultiplier) {
  steps_ = steps;
  scalars_ = std::move(scalars);
  deviation_ = noiseMultiplier * static_cast<float>(clipNorm_);
  stepsDrawn_ = 0;
  taken_ = 0;
  run_ = {};
}

Passes PrivateSweep::draw(const ModelGraph& network, const Sweep& sweep, const Examples& examples) {
  require(stepsDrawn_ < steps_, "only the steps that were planned are drawn");
  const Step& step = sweep.step;
  Passes passes{.opensRun = stepsDrawn_ == 0 && taken_ == 0};
  if (taken_ == 0) {
    batch_ = draws_->poissonSample(examples.rows(), sampleRate_);
    for (std::vector<float>& values : noise_) draws_->fillNormal(values, deviation_);
    passes.noise = noise_;
  }

  Run& run = passes.run;
  const int capacity = step.maxSteps();
  run.examples = std::min(sizeOf(batch_) - taken_, capacity * step.batch);
  run.steps = std::max(ceilDiv(run.examples, step.batch), 1);
  run.rows.assign(static_cast<size_t>(capacity) * step.batch, kNoRow);
  run.shares.assign(run.rows.size() * step.sharesEach, 0);
  for (int i = 0, cell = 0; i < run.examples; ++i) {
    const int row = batch_[taken_++];
    run.rows[i] = static_cast<float>(row);
    // Dividing by the batch's sum of weights would let one example change the others' gradients.
    for (int term = 0; term < step.sharesEach; ++term) {
      const double share = sweep.weightOf(examples, row, term) / step.sharesEach;
      run.shares[cell++] = static_cast<float>(share);
      run_.weight += share;
    }
  }
  run_.examples += run.examples;
  run_.scored += sweep.countScored(examples, run.shares);

  const bool endsStep = taken_ == sizeOf(batch_);
  for (int pass = 0; pass < capacity; ++pass) {
    for (int i = 0; i < kScalarColumns; ++i) run.scalars.push_back(scalars_[(stepsDrawn_ * kScalarColumns) + i]);
    for (const double scalar : {endsStep && pass + 1 == run.steps ? 1.0 : 0.0, clipNorm_, 1 / expectedBatch_}) {
      run.scalars.push_back(static_cast<float>(scalar));
    }
    // A row's draws depend on its place in the batch. Known keys would thus show that another row came before it.
    for (int i = 0; network.isRandom && i < kRandomKeys; ++i) {
      run.keys.push_back(static_cast<float>(draws_->word() % kRandomKeyBound));
    }
  }
  if (endsStep) taken_ = 0;
  passes.endsRun = endsStep && ++stepsDrawn_ == steps_;
  return passes;
}

MetricSums PrivateSweep::finish(std::span<const float> log) const {
  require(stepsDrawn_ == steps_ && log.size() == kLogColumns, "a private run is drawn to its end, and logged");
  return {log[0], run_.weight, log[1], run_.scored, run_.examples};
}

}  // namespace hg
