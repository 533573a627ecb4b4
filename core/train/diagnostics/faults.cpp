#include "train/diagnostics/faults.h"

#include <algorithm>
#include <cmath>

#include "train/diagnostics/specs.h"

namespace hg::doctor {
namespace {

constexpr double kLargeInput = 100;
constexpr double kSmallInput = 1e-3;
constexpr double kMostDead = 0.9;
constexpr double kMostSaturated = 0.8;
/// The first layer's gradient norm as a share of the last one's.
constexpr double kVanished = 1e-3;

int percent(double share) { return static_cast<int>(std::round(100 * share)); }

bool squashes(const Json& layer) {
  const std::string& activation = layer["activation"].string();
  return activation == "sigmoid" || activation == "tanh" || activation == "hardSigmoid";
}

/// The spec with the usual initialisers, and with `activation` in those hidden layers that `replaces` picks.
Json renewed(const Case& it, const char* activation, bool (*replaces)(const Json& layer)) {
  const int last = sizeOf(it.network.layers) - 1;
  return withLayers(it.network.spec, [&](Json& layer, int position) {
    layer = without(layer, "initializer");
    if (position != last && replaces(layer)) layer.set("activation", activation);
  });
}

/// A rate that is far above the usual one drives units off for good, whatever they start from.
Json safeRate(const Case& it) {
  const double usual = it.optimizer.name() == "sgd" ? 0.1 : 0.01;
  return it.optimizer.learningRate > usual ? withRate(it, usual) : Json();
}

Finding deadUnits(const Case& it, const LayerHealth& layer, double share, bool isLast) {
  Finding finding{
      .code = "deadUnits",
      .observation = cat(percent(share), "% of the units of ", layer.name, " are off for every example."),
      .advice = "Start again with leakyRelu and the default initialisers, and keep the learning rate modest.",
      .layer = layer.name,
      .options = safeRate(it),
      .spec = renewed(it, "leakyRelu", [](const Json& spec) { return spec["activation"].string() == "relu"; })};
  if (!isLast) {
    finding.spec = withLayers(finding.spec, [&](Json& spec, int position) {
      if (it.network.layers[position].name == layer.name) spec.set("activation", "leakyRelu");
    });
  }
  return finding;
}

Finding saturatedUnits(const Case& it, const LayerHealth& layer, double share) {
  return {.code = "saturatedUnits",
          .observation = cat(percent(share), "% of the outputs of ", layer.name, " are where ", layer.activation,
                             " is flat, so little gradient passes."),
          .advice = "Start again with the default initialisers and relu, and keep the learning rate modest.",
          .layer = layer.name,
          .options = safeRate(it),
          .spec = renewed(it, "relu", squashes)};
}

std::optional<Finding> findStuckUnits(const Case& it, const Examination& exam) {
  for (const LayerHealth& layer : exam.layers) {
    const double dead = layer.dead.value_or(0);
    const double saturated = layer.saturated.value_or(0);
    if (dead < kMostDead && saturated < kMostSaturated) continue;
    const bool isLast = &layer == &exam.layers.back();
    Finding finding = dead >= kMostDead ? deadUnits(it, layer, dead, isLast) : saturatedUnits(it, layer, saturated);
    if (isLast) {
      finding.advice = "Start again with no activation on the last layer.";
      finding.spec = withLayers(finding.spec, [&](Json& spec, int position) {
        if (position == sizeOf(exam.layers) - 1 && layer.type != "activation") spec = without(spec, "activation");
      });
    }
    return finding;
  }
  return {};
}

std::optional<Finding> findVanishing(const Case& it, const Examination& exam) {
  std::vector<std::pair<std::string, double>> norms;
  for (const LayerHealth& layer : exam.layers) {
    // What stops the signal at once is no matter of depth.
    if (norms.empty() && layer.isConstant) return {};
    if (layer.gradients) norms.emplace_back(layer.name, layer.gradients->norm);
  }
  if (norms.size() < 3) return {};
  const auto& [first, small] = norms.front();
  const auto& [last, large] = norms.back();
  // Gradients that fade have not been cut off just before the end.
  if (norms[norms.size() - 2].second == 0 || !(small < kVanished * large)) return {};
  Json byLayer = Json::object();
  for (const auto& [name, norm] : norms) byLayer.set(name, norm);
  return Finding{.code = "vanishingGradients",
                 .observation = cat("The gradient's norm falls from ", rounded(large, 2), " at ", last, " to ",
                                    rounded(small, 2), " at ", first, ", so the first layers hardly learn."),
                 .advice = "Start again with relu and the default initialisers, or add batchNorm or residual layers.",
                 .layer = first,
                 .spec = renewed(it, "relu", squashes),
                 .evidence = Json::object({{"gradientNorms", byLayer}})};
}

std::optional<Finding> findConstantOutputs(const Case& it, const Examination& exam) {
  if (!exam.layers.back().isConstant) return {};
  // A last layer that starts at zero is constant only until its first step.
  const auto first = std::ranges::find_if(exam.layers, &LayerHealth::isConstant);
  if (first == exam.layers.end() - 1 && first->weights && first->weights->peak() == 0) return {};
  return Finding{.code = "constantOutputs",
                 .observation = cat("Every example gives the same output, from ", first->name, " on."),
                 .advice = "Start again with the default initialisers, since weights that start equal stay equal.",
                 .layer = first->name,
                 .options = safeRate(it),
                 .spec = renewed(it, "", [](const Json& /*layer*/) { return false; })};
}

}  // namespace

Json withRate(const Case& it, double rate) {
  Json optimizer = it.optimizer.spec;
  optimizer.set("learningRate", rate);
  return Json::object({{"optimizer", optimizer}});
}

std::optional<Finding> findBadInputs(const Case& it, const Examination& exam) {
  const std::string& first = exam.layers[0].type;
  if (it.network.inputs[0].vocabulary > 0 || first == "batchNorm" || first == "layerNorm") return {};
  const bool isSmall = exam.inputVariation > 0 && exam.inputVariation < kSmallInput;
  if (!isSmall && exam.inputs.peak() <= kLargeInput) return {};
  Json norm = Json::object({{"type", "batchNorm"}, {"name", "inputNorm"}});
  // The usual epsilon would swamp so small a variance.
  if (isSmall) norm.set("epsilon", std::max(rounded(1e-3 * exam.inputVariation * exam.inputVariation, 1), 1e-12));
  return Finding{
      .code = "inputScale",
      .observation = cat("The inputs run from ", rounded(exam.inputs.min, 4), " to ", rounded(exam.inputs.max, 4),
                         ", but the weights start out suited to values that vary by about 1."),
      .advice = "Scale each feature to a mean of 0 and a deviation of 1, or put a batchNorm layer first.",
      .spec = withFirstLayer(it.network.spec, norm)};
}

std::optional<Finding> findFault(const Case& it, const Examination& exam) {
  if (exam.examples < 2) return {};
  if (exam.targetVariation == 0) {
    return Finding{.code = "labels",
                   .observation = cat("All ", exam.examples, " examined examples have the same target."),
                   .advice = "Check how y was read, and give examples of every class."};
  }
  if (exam.inputVariation == 0) {
    return Finding{.code = "constantOutputs",
                   .observation = cat("All ", exam.examples, " examined examples have the same input."),
                   .advice = "Check how x was read."};
  }
  for (const auto find : {findBadInputs, findStuckUnits, findVanishing, findConstantOutputs}) {
    if (std::optional<Finding> finding = find(it, exam)) return finding;
  }
  return {};
}

}  // namespace hg::doctor
