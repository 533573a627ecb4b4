#include "train/diagnostics/diagnosis.h"

#include <algorithm>
#include <cmath>

#include "train/diagnostics/faults.h"
#include "train/diagnostics/rates.h"

namespace hg::doctor {
namespace {

/// Activations of this size come from an explosion, and not from any sound model.
constexpr double kHugeActivation = 1e4;

Json describeTrials(const std::vector<double>& rates, const std::vector<double>& losses) {
  Json trials = Json::array();
  for (size_t i = 0; i < rates.size(); ++i) {
    trials.push(Json::object({{"learningRate", rates[i]}, {"loss", losses[i]}}));
  }
  return trials;
}

size_t lowestOf(const std::vector<double>& losses) { return std::ranges::min_element(losses) - losses.begin(); }

/// The first layer whose outputs are not finite, or else are huge, or else the one with the largest outputs.
const LayerHealth& firstBadLayer(const ModelGraph& network, const Examination& exam) {
  const auto peakOf = [](const LayerHealth& layer) { return layer.outputs.peak(); };
  const double huge = kHugeActivation * std::max(exam.allInputs.peak(), 1.0);
  for (const double limit : {Range::kUnbounded, huge}) {
    for (const int layer : network.order) {
      if (peakOf(exam.layers[layer]) > limit) return exam.layers[layer];
    }
  }
  return *std::ranges::max_element(exam.layers, {}, peakOf);
}

Result<Finding> diverged(const Context& context, DeviceQueue& queue, const Json& symptom) {
  // The host has replayed a data set up to the bad step. A stream's earlier chunks are gone.
  const bool onCopy = context.badRows.empty() && HG_TRY(approachDivergence(context, queue));
  const Examination exam = HG_TRY(examine(context, queue, kUsualSample, onCopy));
  const std::string kept = symptom["bestEpoch"].isNumber() ? cat("its best epoch, ", symptom["bestEpoch"].number())
                                                           : cat("step ", symptom["keptSteps"].number());
  const LayerHealth& layer = firstBadLayer(context.network, exam);
  const Json& loss = symptom["loss"];
  const double peak = layer.outputs.peak();
  const std::string event =
      symptom["tensor"].isString()
          ? cat("An update put a NaN or an infinity in ", symptom["tensor"].string())
          : cat("The loss became ", loss.isNumber() ? cat(rounded(loss.number(), 2)) : loss.string());
  Finding finding{
      .code = "diverged",
      .observation =
          cat(event, " at step ", symptom["step"].number(), ", and the first bad layer is ", layer.name,
              std::isfinite(peak) ? cat(", with outputs up to ", rounded(peak, 2)) : ", whose outputs are not finite",
              ". Training stopped, and the model is back at ", kept, "."),
      .advice = cat("No lower rate avoids it, so look in ", layer.name,
                    " and the loss for a logarithm, root or division that is not defined on this data."),
      .layer = layer.name,
      .evidence = Json::object({{"examination", exam.toJson()}})};
  const bool isAtOnce = symptom["firstBadStep"].number() == 1;
  if (const auto inputs = findBadInputs(context, exam); inputs && exam.allInputs.peak() > 1) {
    finding.observation += cat(" ", inputs->observation);
    finding.advice = inputs->advice;
    finding.spec = inputs->spec;
    return finding;
  }
  if (isAtOnce) {
    finding.advice = cat("That was at the first step, so look at the weights of ", layer.name,
                         ", and for a logarithm, root or division that is not defined on this data.");
    return finding;
  }

  std::vector<double> rates;
  for (const double factor : {0.2, 3e-2, 3e-3, 3e-4, 1e-5}) {
    rates.push_back(rounded(std::min(context.optimizer.learningRate, 3.0) * factor, 1));
  }
  const std::vector<double> losses = HG_TRY(tryRates(context, queue, rates));
  finding.evidence.set("trials", describeTrials(rates, losses));
  const size_t best = lowestOf(losses);
  if (!std::isfinite(losses[best])) return finding;
  finding.advice = cat("Lower the learning rate from ", context.optimizer.learningRate, " to ", rates[best],
                       context.config.clipNorm > 0 ? "." : ", or set clipNorm.");
  finding.options = withRate(context, rates[best]);
  return finding;
}

/// With sound inputs and layers, it is the rate if another does better, and otherwise the labels.
Result<Finding> rateOrLabels(const Context& context, DeviceQueue& queue, const Examination& exam) {
  const double present = context.optimizer.learningRate;
  const std::vector<double> rates{0, 1e-4, 1e-3, 1e-2, 0.1, 1};
  const std::vector<double> losses = HG_TRY(tryRates(context, queue, rates));
  // Of the rates that come close to the best gain, the lowest is the safest.
  const double gain = losses[0] - losses[lowestOf(losses)];
  size_t best = 0;
  while (best + 1 < rates.size() && !(losses[best] <= losses[0] - (0.8 * gain))) ++best;
  const std::string observation =
      cat("The loss stays at ", rounded(exam.loss), ", where a constant prediction gets ", rounded(exam.baseline), ".");
  const Json evidence = Json::object({{"trials", describeTrials(rates, losses)}});
  // Zero is the control: the same batches with no learning.
  const bool helps = gain > 0.03 * std::abs(losses[0]);
  if (helps && (rates[best] > 2 * present || rates[best] < present / 2)) {
    return Finding{.code = "learningRate",
                   .observation = observation,
                   .advice = cat(rates[best] > present ? "Raise" : "Lower", " the learning rate from ", present, " to ",
                                 rates[best], ", which did better in a short trial."),
                   .options = withRate(context, rates[best]),
                   .evidence = evidence};
  }
  return Finding{
      .code = "labels",
      .observation = cat(observation, " The inputs and layers look sound, and no other learning rate helps."),
      .advice =
          "Check that each label belongs to its example, and that x and y were not shuffled apart. If "
          "they are right, try a larger model or more epochs, and checkGradients for a custom layer.",
      .evidence = evidence};
}

Finding oscillation(const Context& context, const Json& symptom) {
  std::vector<double> losses;
  for (const Json& loss : symptom["losses"].items()) losses.push_back(loss.number());
  const auto [low, high] = std::ranges::minmax(losses);
  const double ceiling = context.optimizer.name() == "sgd" ? 1 : 0.03;
  const double rate = rounded(std::min(context.optimizer.learningRate / 10, ceiling), 2);
  const bool canGrow = context.config.batchSize < sizeOf(context.rows);
  return {.code = "oscillation",
          .observation = cat("The loss swings between ", rounded(low), " and ", rounded(high),
                             " from epoch to epoch, and does not settle."),
          .advice = cat("Lower the learning rate from ", context.optimizer.learningRate, " to ", rate,
                        context.optimizer.momentum == 0 ? ", with momentum if that is too slow" : "",
                        canGrow ? cat(", or use a batch larger than ", context.config.batchSize) : "", "."),
          .options = withRate(context, rate)};
}

Finding overfitting(const Json& symptom) {
  return {.code = "overfitting",
          .observation = cat("The validation loss was lowest at epoch ", symptom["bestEpoch"].number(), ", at ",
                             rounded(symptom["bestValidationLoss"].number()), ", and has risen to ",
                             rounded(symptom["validationLoss"].number()), " while the training loss fell."),
          .advice = "Set earlyStopping, or regularise with dropout, weightDecay or more data.",
          .options = Json::object({{"earlyStopping", Json::object({{"patience", 5}})}})};
}

Json listOf(const Finding& finding, const Json& symptom) { return std::vector{finding.toJson(symptom)}; }

}  // namespace

void ExamineOptions::declare(Fields& f) {
  f.title("ExamineOptions", "Options of `examine`.");
  f.add("examples", examples).range(1, kMaxRows).help("The most examples to look at. A large model gets fewer.");
}

Result<Json> diagnose(const Context& context, DeviceQueue& queue, std::string_view code, const Json& symptom) {
  if (code == "overfitting") return listOf(overfitting(symptom), symptom);
  if (code == "diverged") return listOf(HG_TRY(diverged(context, queue, symptom)), symptom);
  const Examination exam = HG_TRY(examine(context, queue));
  std::optional<Finding> finding = exam.hasLearnt() ? std::nullopt : findFault(context, exam);
  if (code == "oscillation") {
    // Of the faults, only bad inputs make a loss swing. The rest are what the swings left behind.
    if (!finding || finding->code != "inputScale") finding = oscillation(context, symptom);
  } else if (!finding) {
    // A model whose rate is zero, or that has no weights, is not meant to learn.
    if (exam.hasLearnt() || context.optimizer.learningRate == 0 || context.weights.empty()) return Json::array();
    finding = HG_TRY(rateOrLabels(context, queue, exam));
  }
  finding->evidence.set("examination", exam.toJson());
  return listOf(*finding, symptom);
}

Result<Json> examineOnRequest(const Context& context, DeviceQueue& queue, const ExamineOptions& options) {
  const Examination exam = HG_TRY(examine(context, queue, options.examples));
  const std::optional<Finding> fault = exam.hasLearnt() ? std::nullopt : findFault(context, exam);
  Json result = exam.toJson();
  result.set("findings", fault ? listOf(*fault, Json::object({{"examination", result}})) : Json::array());
  return result;
}

}  // namespace hg::doctor
