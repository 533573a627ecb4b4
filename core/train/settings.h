// The options of createModel, loadModel and fit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "train/model.h"

namespace hg {

struct ModelSettings {
  std::string backend = "auto";
  std::optional<uint64_t> seed;
};

/// How a job goes through its data. The defaults are those of one pass that changes nothing.
struct Settings {
  int epochs = 1;
  int batchSize = 1;
  bool shuffle = false;
  std::optional<Optimizer> optimizer = {};
  /// Zero for no clipping.
  double clipNorm = 0;
  /// Empty for equal weights.
  std::vector<double> classWeights = {};
};

/// Both fail with `invalidOption`.
Result<ModelSettings> parseModelSettings(const Json& json);
Result<Settings> parseFitSettings(const Json& json, const Model& model);

}  // namespace hg
