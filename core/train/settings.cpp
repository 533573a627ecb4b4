#include "train/settings.h"

#include <algorithm>

#include "train/learn.h"

namespace hg {
namespace {

Result<> checkSomethingLearns(const Place& place, const ModelGraph& network) {
  if (network.weights.empty() || std::ranges::any_of(network.weights, &Weight::trainable)) return {};
  return place.refuse("every layer is frozen, so there is nothing to train; call setTrainable first");
}

Result<> checkSchedules(const Settings& settings, const ModelGraph& network) {
  const auto& schedule = settings.schedule;
  if (settings.streamed && schedule && schedule->type == LearningRateSchedule::Type::cosine && schedule->period == 0) {
    return fail("invalidOption",
                "schedule (cosine): steps is missing; give the length of the descent, since a stream has none");
  }
  for (const ModelOutput& output : network.outputs) {
    if (output.loss.correct != nullptr) return {};
  }
  const char* place = nullptr;
  if (settings.earlyStopping && settings.earlyStopping->patience.metric == Patience::Metric::accuracy)
    place = "earlyStopping";
  if (schedule && schedule->patience.metric == Patience::Metric::accuracy) place = "schedule (plateau)";
  if (place == nullptr) return {};
  return fail("invalidOption", place, ": a regression has no accuracy to monitor; use \"loss\"");
}

Result<> checkValidation(const Place& place, const Json& validation, bool streamed) {
  if (validation.isObject()) return {};
  if (streamed) return place.mustBe("validation", "{ x, y }, since a stream cannot be split", validation);
  if (validation.number() > 0 && validation.number() < 1) return {};
  return place.mustBe("validation", "{ x, y }, or the share of the data to hold out, above 0 and below 1", validation);
}

/// Refuses every option by which the examples would steer training without noise.
Result<> checkSuitsPrivacy(const Place& place, const FitOptions& options, const Settings& settings) {
  const char* problem = nullptr;
  if (settings.streamed) problem = "samples from all the examples at each step, so it takes no stream; give { x, y }";
  if (settings.holdOut > 0) problem = "cannot split the examples by their labels; give validation as { x, y }";
  if (settings.earlyStopping) problem = "cannot stop by exact metrics; leave earlyStopping out";
  if (settings.schedule && settings.schedule->type == LearningRateSchedule::Type::plateau)
    problem = "cannot steer by exact metrics; use a cosine or step schedule";
  if (options.shuffle == false) problem = "draws its batches at random; leave shuffle out";
  if (options.doctor == true) problem = "cannot steer by exact losses; leave doctor out";
  return problem == nullptr ? Result<>{} : place.refuse("private training ", problem);
}

Result<> readFit(const Json& json, const Place& place, const Model& model, Settings& settings) {
  const FitOptions options = HG_TRY(readAs<FitOptions>(json, place));
  settings.optimizer = options.optimizer.value_or(model.state.optimizer.value_or(defaultOptimizer()));
  settings.epochs = options.epochs;
  settings.shuffle = options.shuffle.value_or(true);
  settings.config = {options.batchSize, options.clipNorm, options.classWeights};
  if (options.validation) {
    HG_TRY(checkValidation(place, *options.validation, settings.streamed));
    settings.validates = true;
    settings.holdOut = options.validation->number();
  }
  settings.schedule = options.schedule;
  settings.warmupSteps = options.warmupSteps;
  settings.earlyStopping = options.earlyStopping;
  HG_TRY(checkSchedules(settings, model.network));
  settings.privacy = options.privacy;
  settings.isWatched = options.doctor.value_or(true) && !settings.privacy;
  settings.isSampled = settings.streamed || model.network.isRandom;
  if (settings.privacy) HG_TRY(checkSuitsPrivacy(place, options, settings));
  HG_TRY(options.classWeights.check(model.network, place));
  return checkSomethingLearns(place, model.network);
}

Result<> readLearn(const Json& json, const Place& place, const Model& model, Settings& settings) {
  const LearnOptions options = HG_TRY(readAs<LearnOptions>(json, place));
  settings.optimizer = options.optimizerFor(model.state);
  settings.learn = options.configFor(model.state);
  settings.config = model.state.config;
  settings.layout = model.layout;
  settings.shuffle = true;
  settings.epochs = options.epochs;
  settings.isGentle = options.gentle.value_or(!settings.learn || settings.learn->gentle);
  return checkSomethingLearns(place, model.network);
}

Result<> readEvaluate(const Json& json, const Place& place, const Model& model, Settings& settings) {
  const EvaluateOptions options = HG_TRY(readAs<EvaluateOptions>(json, place));
  settings.details = options.details;
  settings.perExample = options.perExample;
  settings.config.classWeights =
      options.classWeights.value_or(model.state.config.classWeights.paddingAlone(model.network));
  return settings.config.classWeights.check(model.network, place);
}

Result<> readPredict(const Json& json, const Place& place, Settings& settings) {
  const PredictOptions options = HG_TRY(readAs<PredictOptions>(json, place));
  settings.from = options.range.from;
  settings.layer = options.range.layer;
  settings.returnsState = options.returnState;
  return {};
}

Result<> readInputGradients(const Json& json, const Place& place, Settings& settings) {
  const InputGradientOptions options = HG_TRY(readAs<InputGradientOptions>(json, place));
  settings.from = options.range.from;
  settings.layer = options.range.layer;
  settings.output = options.output;
  settings.index = options.index;
  return {};
}

}  // namespace

Result<Settings> parseSettings(Task task, const Json& json, const Model& model, bool streamed) {
  Settings settings{.streamed = streamed};
  const Place place{cat(kTaskNames[static_cast<size_t>(task)], " options"), "invalidOption"};
  if (task == Task::fit) HG_TRY(readFit(json, place, model, settings));
  if (task == Task::learn) HG_TRY(readLearn(json, place, model, settings));
  if (task == Task::evaluate) HG_TRY(readEvaluate(json, place, model, settings));
  if (task == Task::predict) HG_TRY(readPredict(json, place, settings));
  if (task == Task::inputGradients) HG_TRY(readInputGradients(json, place, settings));
  return settings;
}

}  // namespace hg
