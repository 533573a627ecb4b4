// How each call that goes through data is to run: its options, checked against the model and filled in from it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "train/model.h"
#include "train/options.h"
#include "train/schedule.h"

namespace hg {

/// The calls that go through data, and their names in the public API.
enum class Task : uint8_t { fit, learn, evaluate, predict, gradients, inputGradients };
constexpr std::array<std::string_view, 6> kTaskNames{"fit",     "learn",        "evaluate",
                                                     "predict", "getGradients", "getInputGradients"};

/// How a job goes through its data. The defaults are those of one pass that changes nothing.
struct Settings {
  int epochs = 1;
  bool shuffle = false;
  /// Whether the data comes in chunks, whose number is not known.
  bool streamed = false;
  std::optional<Optimizer> optimizer = {};
  FitConfig config = {};
  DataLayout layout = {};
  std::optional<LearningRateSchedule> schedule = {};
  int warmupSteps = 0;
  std::optional<EarlyStopping> earlyStopping = {};
  bool validates = false;
  /// The share of the rows to validate on; zero if the validation data is given apart.
  double holdOut = 0;
  /// fit: whether the doctor watches, and whether dropout or a stream makes an epoch's loss vary by itself.
  bool isWatched = false;
  bool isSampled = false;
  std::optional<PrivacyOptions> privacy = {};
  /// learn: whether to spare what the model knows, by taking corrections.
  bool isGentle = false;
  /// learn: what this call and earlier ones have chosen.
  std::optional<LearnConfig> learn = {};
  /// As in EvaluateOptions, PredictOptions and InputGradientOptions.
  bool details = false;
  bool perExample = false;
  std::vector<std::string> from = {};
  std::string layer = {};
  bool returnsState = false;
  std::string output = {};
  std::optional<int> index = {};
};

/// Fails with `invalidOption`.
Result<Settings> parseSettings(Task task, const Json& json, const Model& model, bool streamed);

}  // namespace hg
