// The options of the public calls that make, train and run a model. settings.h fits them to a model.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/schema.h"
#include "model/optimizers.h"
#include "train/class_weights.h"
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
  ClassWeights classWeights;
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
  bool perExample = false;
  std::optional<ClassWeights> classWeights;

  void declare(Fields& f);
};

/// One layer's name, or a list of several.
struct LayerNames : std::vector<std::string> {
  static constexpr const char* kTypeScript = "string | readonly string[]";

  Result<> read(const Json& json, std::string_view name, const Place& place);
  Json write() const;
};

/// Which part of a model a call runs.
struct LayerRange {
  LayerNames from;
  std::string layer;

  void declare(Fields& f);
};

struct PredictOptions {
  LayerRange range;
  bool returnState = false;

  void declare(Fields& f);
};

struct InputGradientOptions {
  LayerRange range;
  std::string output;
  std::optional<int> index;

  void declare(Fields& f);
};

}  // namespace hg
