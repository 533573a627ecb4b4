#include "train/diagnostics/examination.h"

#include <algorithm>
#include <array>
#include <limits>

#include "train/diagnostics/probe.h"
#include "train/diagnostics/specs.h"
#include "train/metrics.h"

namespace hg::doctor {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

/// The outputs at and beyond which an activation has next to no slope.
struct FlatEnds {
  std::string_view activation;
  double low;
  double high;
};

constexpr std::array kFlatEnds{
    FlatEnds{"tanh", -0.99, 0.99},  FlatEnds{"sigmoid", 0.01, 0.99}, FlatEnds{"hardSigmoid", 0, 1},
    FlatEnds{"elu", -0.99, kNever}, FlatEnds{"relu6", -kNever, 6},
};

/// Those that give nothing, or next to it, for very negative inputs.
constexpr std::array<std::string_view, 5> kMortal{"relu", "relu6", "gelu", "silu", "hardSwish"};

double deadShare(std::span<const float> values, int units) {
  std::vector<bool> isAlive(units);
  for (size_t i = 0; i < values.size(); ++i) {
    const bool isOff = values[i] <= 0 && values[i] > -1e-4;
    if (!isOff) isAlive[i % units] = true;
  }
  return static_cast<double>(std::ranges::count(isAlive, false)) / units;
}

void addActivations(LayerHealth& layer, std::span<const float> values, int rows, int units) {
  layer.outputs = Spread::of(values);
  layer.isConstant = rows > 1 && variationOfRows(values, rows) <= 1e-6 * layer.outputs.peak();
  if (std::ranges::contains(kMortal, layer.activation)) layer.dead = deadShare(values, units);
  const auto ends = std::ranges::find(kFlatEnds, layer.activation, &FlatEnds::activation);
  if (ends == kFlatEnds.end()) return;
  const auto flat =
      std::ranges::count_if(values, [&](float value) { return value <= ends->low || value >= ends->high; });
  layer.saturated = static_cast<double>(flat) / static_cast<double>(values.size());
}

void addWeights(LayerHealth& layer, const Case& it, const Tensors& reading) {
  std::vector<float> weights;
  std::vector<float> gradients;
  for (size_t i = 0; i < it.weights.size(); ++i) {
    const Weight& weight = it.network.weights[i];
    if (weight.layer != layer.name || !weight.trainable) continue;
    const std::vector<float>& slopes = reading.at(kGradientPrefix + weight.name);
    weights.insert(weights.end(), it.weights[i].begin(), it.weights[i].end());
    gradients.insert(gradients.end(), slopes.begin(), slopes.end());
  }
  if (weights.empty()) return;
  layer.weights = Spread::of(weights);
  layer.gradients = Spread::of(gradients);
}

}  // namespace

Result<Examination> examine(const Case& it, Lab& lab, int most, bool onCopy) {
  const ModelGraph& network = it.network;
  const std::vector<int> sample = sampleOf(it, most);
  Order order = probe(it, sample, Depth::everything);
  order.isLive = !onCopy;
  const Tensors& reading = HG_TRY(lab.run({std::move(order)}))[0];
  const int rows = sizeOf(sample);
  const auto realRows = [&](const std::string& name, const Shape& example) {
    return std::span(reading.at(name)).first(rows * elementCount(example));
  };

  Examination exam;
  exam.examples = rows;
  exam.loss = reading.at(kMisfit)[0];
  exam.baseline = reading.at(kBaseline)[0];
  exam.inputs = Spread::of(realRows(kInputs, network.inputs[0].shape));
  exam.inputVariation = variationOfRows(realRows(kInputs, network.inputs[0].shape), rows);
  exam.targetVariation = variationOfRows(realRows(kTargets, network.outputs[0].loss.target), rows);
  const std::vector<Json> specs = layersOf(network.spec);
  for (int i = 0; i < sizeOf(network.layers); ++i) {
    const LayerSummary& summary = network.layers[i];
    LayerHealth layer{summary.name, summary.type, specs[i]["activation"].string(), {}};
    addActivations(layer, realRows(activationName(i), summary.output), rows,
                   summary.output.empty() ? 1 : summary.output.back());
    addWeights(layer, it, reading);
    exam.layers.push_back(std::move(layer));
  }
  return exam;
}

Json Examination::toJson() const {
  Json list = Json::array();
  for (const LayerHealth& layer : layers) {
    Json json = Json::object({{"name", layer.name}, {"type", layer.type}, {"activations", layer.outputs.toJson()}});
    if (layer.dead) json.set("dead", *layer.dead);
    if (layer.saturated) json.set("saturated", *layer.saturated);
    if (layer.weights) json.set("weights", layer.weights->toJson());
    if (layer.gradients) json.set("gradients", layer.gradients->toJson());
    list.push(std::move(json));
  }
  return Json::object({{"examples", examples},
                       {"loss", figure(loss)},
                       {"baselineLoss", figure(baseline)},
                       {"inputs", inputs.toJson()},
                       {"layers", list}});
}

}  // namespace hg::doctor
