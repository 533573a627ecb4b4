#include "train/settings.h"

#include <algorithm>
#include <limits>

#include "base/options.h"
#include "model/forward.h"

namespace hg {
namespace {

constexpr int kMaxInt = std::numeric_limits<int>::max();

void readClassWeights(Options& options, FitConfig& config) {
  if (!options.has("classWeights")) return;
  config.classWeights = options.numbers("classWeights", Range::nonNegative(), kMaxExampleSize);
}

Result<> checkClassWeights(const Options& options, const std::vector<double>& weights, const Loss& loss) {
  if (weights.empty()) return {};
  if (!loss.weighsClasses()) {
    return options.refuse("classWeights needs crossEntropy, or binaryCrossEntropy with one output; leave it out");
  }
  if (sizeOf(weights) != loss.classes) {
    return options.refuse("classWeights has ", weights.size(), " entries, but the model has ", loss.classes,
                          " classes; give one for each class");
  }
  if (std::ranges::max(weights) == 0) return options.refuse("classWeights are all zero; make at least one positive");
  return {};
}

Result<> checkSomethingLearns(const Options& options, const ModelGraph& network) {
  if (network.weights.empty() || std::ranges::any_of(network.weights, &Weight::trainable)) return {};
  return options.refuse("every layer is frozen, so there is nothing to train; call setTrainable first");
}

Result<Optimizer> lastOptimizer(const Model& model) {
  if (model.state.optimizer) return *model.state.optimizer;
  return parseOptimizer(Json::object({{"type", "adam"}}));
}

/// The host keeps validation data to itself, and leaves an empty object in its place.
void readValidation(Options& options, Settings& settings) {
  if (!options.has("validation")) return;
  const Json& validation = options.raw("validation");
  settings.validates = true;
  settings.holdOut = validation.number();
  if (validation.isObject()) return;
  if (settings.streamed) options.expect("validation", "{ x, y }, since a stream cannot be split");
  if (settings.holdOut <= 0 || settings.holdOut >= 1) {
    options.expect("validation", "{ x, y }, or the share of the data to hold out, above 0 and below 1");
  }
}

/// Refuses every option by which the examples would steer training without noise.
Result<> checkSuitsPrivacy(Options& fit, const Settings& settings) {
  const char* problem = nullptr;
  if (settings.streamed) problem = "samples from all the examples at each step, so it takes no stream; give { x, y }";
  if (settings.holdOut > 0) problem = "cannot split the examples by their labels; give validation as { x, y }";
  if (settings.earlyStopping) problem = "cannot stop by exact metrics; leave earlyStopping out";
  if (settings.schedule.followsMetrics()) problem = "cannot steer by exact metrics; use a cosine or step schedule";
  if (!fit.flag("shuffle", true)) problem = "draws its batches at random; leave shuffle out";
  if (fit.flag("doctor", false)) problem = "cannot steer by exact losses; leave doctor out";
  return problem == nullptr ? Result<>{} : fit.refuse("private training ", problem);
}

Result<PrivacySettings> parsePrivacy(const Json& json) {
  // Within these, the noise and its square are normal floats.
  constexpr double kMostScale = 1e6;
  Options options(json, "privacy", "invalidOption");
  const PrivacySettings privacy{options.number("clipNorm", {1 / kMostScale, kMostScale}, 1),
                                options.number("examples", {1, kMaxInt}, 0)};
  // The host acts on these. It keeps a budget to itself, and leaves `true` in its place.
  options.number("noiseMultiplier", {0, kMostScale}, 0);
  options.number("epsilon", Range::positive(), 1);
  if (options.number("delta", Range::fraction(), 0.5) == 0) options.expect("delta", "above 0, such as 1e-5");
  options.flag("pretrained", false);
  const bool hasBudget = options.has("budget");
  HG_TRY(options.finish());
  if (hasBudget || options.has("epsilon") || options.has("noiseMultiplier")) return privacy;
  return options.refuse("nothing says how much noise to add; give epsilon, a budget or noiseMultiplier");
}

Result<> readFit(Options& options, Settings& settings, const Model& model) {
  const Loss& loss = model.network.outputs[0].loss;
  FitConfig& config = settings.config;
  settings.optimizer =
      HG_TRY(options.has("optimizer") ? parseOptimizer(options.raw("optimizer")) : lastOptimizer(model));
  settings.epochs = options.integer("epochs", 1, kMaxInt, 1);
  config.batchSize = options.integer("batchSize", 1, kMaxInt, config.batchSize);
  settings.shuffle = options.flag("shuffle", true);
  config.clipNorm = options.number("clipNorm", Range::positive(), 0);
  readClassWeights(options, config);
  readValidation(options, settings);
  if (options.has("schedule")) {
    settings.schedule = HG_TRY(LearningRateSchedule::parse(options.raw("schedule"), loss, settings.streamed));
  }
  settings.schedule.warmupSteps = options.integer("warmupSteps", 0, kMaxInt, 0);
  if (options.has("earlyStopping")) {
    settings.earlyStopping = HG_TRY(EarlyStopping::parse(options.raw("earlyStopping"), loss));
  }
  if (options.has("privacy")) settings.privacy = HG_TRY(parsePrivacy(options.raw("privacy")));
  settings.isWatched = options.flag("doctor", true) && !settings.privacy;
  settings.isSampled = settings.streamed || model.network.isRandom;
  // These stay with the host, but a misspelling should still find them.
  for (const char* name : {"onProgress", "onEpoch", "onFinding", "signal"}) options.has(name);
  options.flag("resume", false);
  options.flag("resetOptimizer", false);
  HG_TRY(options.finish());
  if (settings.privacy) HG_TRY(checkSuitsPrivacy(options, settings));
  HG_TRY(checkClassWeights(options, config.classWeights, loss));
  return checkSomethingLearns(options, model.network);
}

Result<> readLearn(Options& options, Settings& settings, const Model& model) {
  settings.optimizer = HG_TRY(lastOptimizer(model));
  settings.config = model.state.config;
  settings.pages = model.pages;
  settings.shuffle = true;
  settings.epochs = options.integer("epochs", 1, kMaxInt, 1);
  settings.isGentle = options.flag("gentle", true);
  return checkSomethingLearns(options, model.network);
}

Result<> readEvaluate(Options& options, Settings& settings, const Model& model) {
  const Loss& loss = model.network.outputs[0].loss;
  settings.details = options.flag("details", false);
  // Along a sequence, a class that the last fit gave no weight is the padding.
  const std::vector<double>& trained = model.state.config.classWeights;
  if (loss.terms > 1 && std::ranges::count(trained, 0) > 0) {
    for (const double weight : trained) settings.config.classWeights.push_back(weight > 0 ? 1 : 0);
  }
  readClassWeights(options, settings.config);
  HG_TRY(options.finish());
  return checkClassWeights(options, settings.config.classWeights, loss);
}

Result<Experimental> parseExperimental(const Json& json) {
  Options options(json, "model options: experimental", "invalidOption");
  const Experimental experimental{.schedule = options.integer("schedule", 0, kMaxInt, 0),
                                  .fusion = options.flag("fusion", true),
                                  .packing = options.flag("packing", true),
                                  .tiling = options.flag("tiling", true),
                                  .tuneNow = options.flag("tuneNow", false)};
  // The host acts on this.
  options.flag("snapshots", true);
  HG_TRY(options.finish());
  return experimental;
}

}  // namespace

Result<ModelSettings> parseModelSettings(const Json& json) {
  ModelSettings settings;
  Options options(json, "model options", "invalidOption");
  const std::vector<std::string> backends{"auto", "wasm", "webgl1", "webgl2", "webgpu"};
  if (options.has("backend")) settings.backend = backends[HG_TRY(options.choice("backend", backends))];
  if (options.has("precision")) settings.half = HG_TRY(options.choice("precision", {"float32", "float16"})) == 1;
  if (options.has("seed")) settings.seed = static_cast<uint64_t>(options.number("seed", Range::whole(0)));
  if (options.has("experimental")) settings.experimental = HG_TRY(parseExperimental(options.raw("experimental")));
  settings.tunes = options.flag("tune", true) && (!options.has("experimental") || settings.experimental.tuneNow);
  // The host acts on these.
  options.has("labels");
  options.has("preprocessing");
  options.flag("worker", true);
  options.number("threads", Range::whole(1), 1);
  HG_TRY(options.finish());
  return settings;
}

Result<Settings> parseSettings(Task task, const Json& json, const Model& model, bool streamed) {
  Settings settings;
  settings.streamed = streamed;
  Options options(json, cat(kTaskNames[static_cast<size_t>(task)], " options"), "invalidOption");
  if (task == Task::fit) HG_TRY(readFit(options, settings, model));
  if (task == Task::learn) HG_TRY(readLearn(options, settings, model));
  if (task == Task::evaluate) HG_TRY(readEvaluate(options, settings, model));
  const std::string layer = task == Task::predict ? options.text("layer", kMaxNameBytes, "") : "";
  HG_TRY(options.finish());
  if (!layer.empty()) settings.layer = HG_TRY(findLayer(model.network, layer, options.place()));
  return settings;
}

}  // namespace hg
