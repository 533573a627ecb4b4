#include "train/settings.h"

#include <algorithm>
#include <limits>

#include "base/options.h"
#include "nn/forward.h"

namespace hg {
namespace {

constexpr int kMaxInt = std::numeric_limits<int>::max();
constexpr int kDefaultBatchSize = 32;

Result<> checkClassWeights(const Options& options, const std::vector<double>& weights, const Network& network) {
  if (network.classes() == 0) {
    return options.refuse("classWeights needs crossEntropy, or binaryCrossEntropy with one output; leave it out");
  }
  if (sizeOf(weights) != network.classes()) {
    return options.refuse("classWeights has ", weights.size(), " entries, but the model has ", network.classes(),
                          " classes; give one for each class");
  }
  if (std::ranges::max(weights) == 0) return options.refuse("classWeights are all zero; make at least one positive");
  return {};
}

}  // namespace

Result<ModelSettings> parseModelSettings(const Json& json) {
  ModelSettings settings;
  Options options(json, "model options", "invalidOption");
  const std::vector<std::string> backends{"auto", "wasm", "webgl1", "webgl2", "webgpu"};
  if (options.has("backend")) settings.backend = backends[HG_TRY(options.choice("backend", backends))];
  if (options.has("seed")) settings.seed = static_cast<uint64_t>(options.number("seed", Range::whole(0)));
  // The host acts on these two.
  options.flag("worker", true);
  options.number("threads", Range::whole(1), 1);
  HG_TRY(options.finish());
  return settings;
}

Result<Settings> parseFitSettings(const Json& json, const Model& model) {
  Settings settings;
  Options options(json, "fit options", "invalidOption");
  if (options.has("optimizer")) {
    settings.optimizer = HG_TRY(parseOptimizer(options.raw("optimizer")));
  } else {
    settings.optimizer = model.optimizer ? *model.optimizer : HG_TRY(parseOptimizer(Json::object({{"type", "adam"}})));
  }
  settings.epochs = options.integer("epochs", 1, kMaxInt, 1);
  settings.batchSize = options.integer("batchSize", 1, kMaxInt, kDefaultBatchSize);
  settings.shuffle = options.flag("shuffle", true);
  settings.clipNorm = options.number("clipNorm", Range::positive(), 0);
  if (options.has("classWeights")) {
    settings.classWeights = options.numbers("classWeights", Range::nonNegative(), kMaxExampleSize);
  }
  // These stay with the host, but a misspelling should still find them.
  options.has("onProgress");
  options.has("signal");
  HG_TRY(options.finish());
  if (!settings.classWeights.empty()) HG_TRY(checkClassWeights(options, settings.classWeights, model.network));
  return settings;
}

}  // namespace hg
