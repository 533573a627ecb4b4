#include "train/diagnostics/faults.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "model/spec_edits.h"

namespace hg::doctor {
namespace {

constexpr double kLargeInput = 100;
constexpr double kSmallInput = 1e-3;
constexpr double kMostDead = 0.9;
constexpr double kMostSaturated = 0.8;
/// The first layer's gradient norm as a share of the last one's.
constexpr double kVanished = 1e-3;

int percent(double share) { return static_cast<int>(std::round(100 * share)); }

bool squashes(std::string_view activation) {
  return activation == "sigmoid" || activation == "tanh" || activation == "hardSigmoid";
}

Json without(const Json& object, std::string_view key) {
  Json rest = Json::object();
  for (const std::string& each : object.keys()) {
    if (each != key) rest.append(each, object[each]);
  }
  return rest;
}

bool isScored(const Examination& exam, int layer) {
  return std::ranges::contains(exam.outputs, layer, &OutputHealth::layer);
}

/// The layers that lead to `last`, itself included, in the order of a pass. With an `input`, only those that read it,
/// directly or not.
std::vector<int> layersUpTo(const ModelGraph& network, int last, std::optional<int> input = {}) {
  std::vector<bool> leads(network.layers.size());
  leads[last] = true;
  for (const int layer : std::views::reverse(network.order)) {
    for (const Edge edge : network.layers[layer].inputs) {
      if (leads[layer] && !edge.isInput) leads[edge.index] = true;
    }
  }
  std::vector<bool> reads(network.layers.size());
  std::vector<int> layers;
  for (const int layer : network.order) {
    for (const Edge edge : network.layers[layer].inputs) {
      if (edge.isInput ? edge.index == input.value_or(edge.index) : reads[edge.index]) reads[layer] = true;
    }
    if (leads[layer] && reads[layer]) layers.push_back(layer);
  }
  return layers;
}

/// The spec with the usual initialisers, and each hidden layer's activation as `replacement` gives it, if it does.
template <class Replacement>
Json renewed(const Context& context, const Examination& exam, Replacement replacement) {
  return editLayers(context.network, [&](Json& layer, int position) {
    layer = without(layer, "initializer");
    const char* activation = isScored(exam, position) ? nullptr : replacement(exam.layers[position]);
    if (activation != nullptr) layer.set("activation", activation);
  });
}

const char* reluIfSquashing(const LayerHealth& layer) { return squashes(layer.activation) ? "relu" : nullptr; }

/// A rate that is far above the usual one drives units off for good, whatever they start from.
Json safeRate(const Context& context) {
  const double usual = context.optimizer.name() == "sgd" ? 0.1 : 0.01;
  return context.optimizer.learningRate > usual ? withRate(context, usual) : Json();
}

Finding deadUnits(const Context& context, const Examination& exam, const LayerHealth& layer, double share) {
  const auto leaky = [&](const LayerHealth& each) {
    return each.activation == "relu" || &each == &layer ? "leakyRelu" : nullptr;
  };
  return {.code = "deadUnits",
          .observation = cat(percent(share), "% of the units of ", layer.name, " are off for every example."),
          .advice = "Start again with leakyRelu and the default initialisers, and keep the learning rate modest.",
          .layer = layer.name,
          .options = safeRate(context),
          .spec = renewed(context, exam, leaky)};
}

Finding saturatedUnits(const Context& context, const Examination& exam, const LayerHealth& layer, double share) {
  return {.code = "saturatedUnits",
          .observation = cat(percent(share), "% of the outputs of ", layer.name, " are where ", layer.activation,
                             " is flat, so little gradient passes."),
          .advice = "Start again with the default initialisers and relu, and keep the learning rate modest.",
          .layer = layer.name,
          .options = safeRate(context),
          .spec = renewed(context, exam, reluIfSquashing)};
}

std::optional<Finding> findStuckUnits(const Context& context, const Examination& exam) {
  for (const int position : context.network.order) {
    const LayerHealth& layer = exam.layers[position];
    const double dead = layer.dead.value_or(0);
    const double saturated = layer.saturated.value_or(0);
    if (dead < kMostDead && saturated < kMostSaturated) continue;
    Finding finding =
        dead >= kMostDead ? deadUnits(context, exam, layer, dead) : saturatedUnits(context, exam, layer, saturated);
    if (!isScored(exam, position)) return finding;
    finding.advice =
        cat("Start again with no activation on ", exam.outputs.size() > 1 ? layer.name : "the last layer", ".");
    const Result<ModelGraph> advised = parseModelGraph(finding.spec);
    if (!advised || layer.type == "activation") return finding;
    finding.spec = editLayers(*advised, [&](Json& spec, int each) {
      if (each == position) spec = without(spec, "activation");
    });
    return finding;
  }
  return {};
}

/// Along the layers between one input and one output.
std::optional<Finding> findVanishingAlong(const Context& context, const Examination& exam,
                                          const std::vector<int>& path) {
  std::vector<std::pair<std::string, double>> norms;
  for (const int position : path) {
    const LayerHealth& layer = exam.layers[position];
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
                 .spec = renewed(context, exam, reluIfSquashing),
                 .evidence = Json::object({{"gradientNorms", byLayer}})};
}

std::optional<Finding> findVanishing(const Context& context, const Examination& exam) {
  for (const OutputHealth& output : exam.outputs) {
    for (int input = 0; input < sizeOf(exam.inputs); ++input) {
      if (auto finding = findVanishingAlong(context, exam, layersUpTo(context.network, output.layer, input)))
        return finding;
    }
  }
  return {};
}

std::optional<Finding> findConstantOutputs(const Context& context, const Examination& exam) {
  for (const OutputHealth& output : exam.outputs) {
    if (!exam.layers[output.layer].isConstant) continue;
    const std::vector<int> path = layersUpTo(context.network, output.layer);
    const int position = *std::ranges::find_if(path, [&](int each) { return exam.layers[each].isConstant; });
    const LayerHealth& first = exam.layers[position];
    // A last layer that starts at zero is constant only until its first step.
    if (position == output.layer && first.weights && first.weights->peak() == 0) continue;
    return Finding{.code = "constantOutputs",
                   .observation = cat("Every example gives the same output, from ", first.name, " on."),
                   .advice = "Start again with the default initialisers, since weights that start equal stay equal.",
                   .layer = first.name,
                   .options = safeRate(context),
                   .spec = renewed(context, exam, [](const LayerHealth& /*layer*/) -> const char* { return nullptr; })};
  }
  return {};
}

/// Whether the scale of an input matters: it holds values, and not only norms read it.
bool needsScaling(const ModelGraph& network, int input) {
  const auto readsAsGiven = [input](const LayerNode& layer) {
    return std::ranges::contains(layer.inputs, Edge{input, true}) && layer.type != "batchNorm" &&
           layer.type != "layerNorm";
  };
  return network.inputs[input].vocabulary == 0 && std::ranges::any_of(network.layers, readsAsGiven);
}

}  // namespace

Json withRate(const Context& context, double rate) {
  Json optimizer = context.optimizer.spec;
  optimizer.set("learningRate", rate);
  return Json::object({{"optimizer", optimizer}});
}

std::optional<Finding> findBadInputs(const Context& context, const Examination& exam) {
  for (int i = 0; i < sizeOf(exam.inputs); ++i) {
    const auto& [name, values, variation] = exam.inputs[i];
    const bool isSmall = variation > 0 && variation < kSmallInput;
    if ((!isSmall && values.peak() <= kLargeInput) || !needsScaling(context.network, i)) continue;
    Json norm = Json::object({{"type", "batchNorm"}, {"name", cat(name.empty() ? "input" : name, "Norm")}});
    // The usual epsilon would swamp so small a variance.
    if (isSmall) norm.set("epsilon", std::max(rounded(1e-3 * variation * variation, 1), 1e-12));
    return Finding{.code = "inputScale",
                   .observation = cat(name.empty() ? "The inputs" : cat("The values of ", name), " run from ",
                                      rounded(values.min, 4), " to ", rounded(values.max, 4),
                                      ", but the weights start out suited to values that vary by about 1."),
                   .advice = "Scale each feature to a mean of 0 and a deviation of 1, or put a batchNorm layer first.",
                   .spec = withLayerAfterInput(context.network, i, norm)};
  }
  return {};
}

std::optional<Finding> findFault(const Context& context, const Examination& exam) {
  if (exam.examples < 2) return {};
  for (const OutputHealth& output : exam.outputs) {
    if (output.targetVariation != 0) continue;
    return Finding{.code = "labels",
                   .observation = cat("All ", exam.examples, " examined examples have the same target",
                                      output.name.empty() ? "" : cat(" for ", output.name), "."),
                   .advice = "Check how y was read, and give examples of every class."};
  }
  // One input may well be constant, as a recurrence's first state is.
  if (std::ranges::all_of(exam.inputs, [](const InputHealth& input) { return input.variation == 0; })) {
    return Finding{.code = "constantOutputs",
                   .observation = cat("All ", exam.examples, " examined examples have the same input."),
                   .advice = "Check how x was read."};
  }
  for (const auto find : {findBadInputs, findStuckUnits, findVanishing, findConstantOutputs}) {
    if (std::optional<Finding> finding = find(context, exam)) return finding;
  }
  return {};
}

}  // namespace hg::doctor
