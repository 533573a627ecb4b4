// The options of the public calls that make, train and run a model. settings.h fits them to a model.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/schema.h"
#include "model/optimizers.h"
#include "train/schedule.h"

namespace hg {

/// Compiler settings that tests and benchmarks force.
struct Experimental {
  int schedule = 0;
  bool fusion = true;
  bool packing = true;
  bool tiling = true;
  bool tuneNow = false;
  bool snapshots = true;

  void declare(Fields& f);
};

struct ModelOptions {
  enum class Precision : uint8_t { float32, float16 };

  std::string backend = "auto";
  Precision precision = Precision::float32;
  std::optional<uint64_t> seed;
  bool worker = true;
  int64_t threads = 4;
  bool tune = true;
  std::optional<Experimental> experimental;

  void declare(Fields& f);
  /// Whether schedules are chosen by timing.
  bool tunes() const { return tune && (!experimental || experimental->tuneNow); }
};

/// The steps need `clipNorm` and `examples`. The host sees to the rest.
struct PrivacyOptions {
  std::optional<double> epsilon;
  std::optional<double> delta;
  /// The host keeps a budget to itself, and leaves `true` in its place.
  std::optional<Json> budget;
  std::optional<double> noiseMultiplier;
  double clipNorm = 1;
  /// The public count, or zero for the true one.
  double examples = 0;
  bool pretrained = false;

  void declare(Fields& f);
  Result<> check(const Place& place) const;
};

struct FitOptions {
  std::optional<Optimizer> optimizer;
  bool resetOptimizer = false;
  int epochs = 1;
  int batchSize = 32;
  std::optional<bool> shuffle;
  /// Zero for no clipping.
  double clipNorm = 0;
  std::vector<double> classWeights;
  std::optional<LearningRateSchedule> schedule;
  int warmupSteps = 0;
  /// A share of the data. The host keeps validation data to itself, and leaves an empty object in its place.
  std::optional<Json> validation;
  std::optional<EarlyStopping> earlyStopping;
  std::optional<PrivacyOptions> privacy;
  bool resume = false;
  std::optional<bool> doctor;

  void declare(Fields& f);
};

struct EvaluateOptions {
  bool details = false;
  std::vector<double> classWeights;

  void declare(Fields& f);
};

struct PredictOptions {
  std::string layer;

  void declare(Fields& f);
};

}  // namespace hg
