#include "train/private_sampler.h"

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

Result<PrivateSampler> PrivateSampler::create(const ModelGraph& network, const Settings& settings, int rows,
                                              Step& step) {
  const PrivacyOptions privacy = settings.privacy.value_or(PrivacyOptions{});
  const double examples = privacy.examples > 0 ? privacy.examples : rows;
  PrivateSampler sampler;
  sampler.clipNorm_ = privacy.clipNorm;
  sampler.expectedBatch_ = std::min<double>(settings.config.batchSize, examples);
  sampler.sampleRate_ = sampler.expectedBatch_ / examples;
  sampler.stepsPerEpoch_ = static_cast<int64_t>(std::ceil(examples / sampler.expectedBatch_));

  const int64_t widest = HG_TRY(widestInPrivateStep(network, step));
  if (widest * 2 > kMaxTensorSize) {
    return fail("tooLarge", "privacy: clipping needs ", widest,
                " values for one example, which do not fit; use smaller layers or examples");
  }
  // The bound on the deviation leaves the rate out, so that data sets of all sizes share a program.
  const double spare = sampler.sampleRate_ < 1 ? kSpareDeviations * std::sqrt(sampler.expectedBatch_) : 0;
  const auto room = static_cast<int64_t>(std::ceil(sampler.expectedBatch_ + spare));
  const int64_t passes = ceilDiv(room, std::clamp<int64_t>(kPassValues / widest, kPassUnit, kLargestPass));
  const int64_t size = ceilDiv(room, passes * kPassUnit) * kPassUnit;
  step.batch = static_cast<int>(std::min(size, kMaxTensorSize / widest));
  step.passes = static_cast<int>(std::min<int64_t>(passes + 1, kMaxStepsPerRun));
  for (const Source& weight : trainableSources(network)) sampler.noise_.emplace_back(elementCount(weight.shape));
  return sampler;
}

void PrivateSampler::begin(int steps, std::vector<float> scalars, double noiseMultiplier) {
  steps_ = steps;
  scalars_ = std::move(scalars);
  deviation_ = noiseMultiplier * static_cast<float>(clipNorm_);
  stepsDrawn_ = 0;
  taken_ = 0;
  run_ = {};
}

Passes PrivateSampler::draw(const ModelGraph& network, const Step& step, int rows, std::span<const LossWeights> parts) {
  require(stepsDrawn_ < steps_, "only the steps that were planned are drawn");
  Passes passes{.opensRun = stepsDrawn_ == 0 && taken_ == 0};
  if (taken_ == 0) {
    batch_ = draws_->poissonSample(rows, sampleRate_);
    for (std::vector<float>& values : noise_) draws_->fillNormal(values, deviation_);
    passes.noise = noise_;
  }

  Run& run = passes.run;
  const int capacity = step.maxSteps();
  run.examples = std::min(sizeOf(batch_) - taken_, capacity * step.batch);
  run.steps = std::max(ceilDiv(run.examples, step.batch), 1);
  run.rows.assign(static_cast<size_t>(capacity) * step.batch, kNoRow);
  const auto taken = std::span(batch_).subspan(taken_, run.examples);
  taken_ += run.examples;
  std::ranges::copy(taken, run.rows.begin());
  std::vector<LossSums> sums;
  for (const LossWeights& part : parts) {
    std::vector<float>& weights = run.lossWeights.emplace_back(run.rows.size() * part.each());
    // Dividing by the batch's sum of weights would let one example change the others' gradients.
    part.write(taken, part.each(), weights);
    sums.push_back(
        {.weight = part.total(taken) / part.each(), .scored = part.countScored(weights), .factor = part.factor()});
  }
  run_ += MetricSums::of(std::move(sums), run.examples);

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

MetricSums PrivateSampler::finish(std::span<const float> log) const {
  require(stepsDrawn_ == steps_ && log.size() == run_.partCount() * kLogColumns,
          "a private run is drawn to its end, and logged");
  MetricSums sums = run_;
  for (size_t i = 0; i < sums.partCount(); ++i) {
    LossSums& part = sums.part(i);
    part.losses = log[i * kLogColumns];
    part.correct = part.scored > 0 ? log[(i * kLogColumns) + 1] : 0;
  }
  return sums;
}

}  // namespace hg
