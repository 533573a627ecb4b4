// The steps of DP-SGD (Abadi et al., 2016): how many an epoch has, which rows each one takes, and its noise.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "train/epoch_iterator.h"
#include "train/secret_draws.h"
#include "train/settings.h"

namespace hg {

/// Some passes of one step, which the device takes in one go.
struct Passes {
  /// Its `steps` are the passes.
  Run run;
  /// With a step's first passes: the noise for each trainable weight. It lasts until the next draw.
  std::span<const std::vector<float>> noise = {};
  bool opensRun = false;
  bool endsRun = false;
};

/// Nothing that it decides depends on the true number of rows, if the settings give another.
class PrivateSampler {
 public:
  /// Gives `step` its size. Fails with `invalidOption` or `tooLarge`.
  static Result<PrivateSampler> create(const ModelGraph& network, const Settings& settings, int rows, Step& step);

  double sampleRate() const { return sampleRate_; }
  int64_t stepsPerEpoch() const { return stepsPerEpoch_; }

  /// Begins a run. `scalars` has kScalarColumns values for each of its steps.
  void begin(int steps, std::vector<float> scalars, double noiseMultiplier);
  /// The run's next passes. A step has at least one, and as many as its batch needs.
  Passes draw(const ModelGraph& network, const Step& step, int rows, std::span<const LossWeights> parts);
  /// The sums of the run, whose log is one row.
  MetricSums finish(std::span<const float> log) const;

 private:
  std::unique_ptr<SecretDraws> draws_ = std::make_unique<SecretDraws>();
  double sampleRate_ = 1;
  double expectedBatch_ = 1;
  double clipNorm_ = 1;
  int64_t stepsPerEpoch_ = 1;

  double deviation_ = 0;
  std::vector<float> scalars_;
  int steps_ = 0;
  int stepsDrawn_ = 0;
  std::vector<std::vector<float>> noise_;
  /// The present step's rows, and how many of them earlier passes have taken.
  std::vector<int> batch_;
  int taken_ = 0;
  MetricSums run_;
};

}  // namespace hg
