#include "train/diagnostics/examination.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "train/diagnostics/probe.h"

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

void addActivations(LayerHealth& layer, const Sample& sample, int units) {
  const std::vector<float> values = sample.values();
  layer.outputs = Distribution::of(values);
  layer.isConstant = sample.rows.size() > 1 && sample.variation() <= 1e-6 * layer.outputs.peak();
  if (std::ranges::contains(kMortal, layer.activation)) layer.dead = deadShare(values, units);
  const auto ends = std::ranges::find(kFlatEnds, layer.activation, &FlatEnds::activation);
  if (ends == kFlatEnds.end()) return;
  const auto flat =
      std::ranges::count_if(values, [&](float value) { return value <= ends->low || value >= ends->high; });
  layer.saturated = static_cast<double>(flat) / static_cast<double>(values.size());
}

void addWeights(LayerHealth& layer, std::string_view owner, const Context& context, const Tensors& reading) {
  std::vector<float> weights;
  std::vector<float> gradients;
  for (size_t i = 0; i < context.weights.size(); ++i) {
    const Weight& weight = context.network.weights[i];
    if (weight.layer != owner || !weight.trainable) continue;
    const std::vector<float>& gradient = reading.at(kGradientPrefix + weight.name);
    weights.insert(weights.end(), context.weights[i].begin(), context.weights[i].end());
    gradients.insert(gradients.end(), gradient.begin(), gradient.end());
  }
  if (weights.empty()) return;
  layer.weights = Distribution::of(weights);
  layer.gradients = Distribution::of(gradients);
}

/// The first `rows` of a probe's buffer, each cut to its length at `edge`.
Sample sampleAt(const Tensors& reading, const std::string& name, const ModelGraph& network, Edge edge, int rows) {
  const std::span<const float> values = reading.at(name);
  const std::vector<float>& lengths = reading.at(lengthsName(edge));
  const size_t columns = values.size() / std::bit_ceil(static_cast<size_t>(rows));
  Sample sample;
  for (int row = 0; row < rows; ++row) {
    const size_t real =
        lengths.empty() ? columns : columns / network.shapeOf(edge)[0] * static_cast<size_t>(lengths[row]);
    sample.rows.push_back(values.subspan(row * columns, real));
  }
  return sample;
}

}  // namespace

Result<Examination> examine(const Context& context, DeviceQueue& queue, int most, bool onCopy) {
  const ModelGraph& network = context.network;
  const std::vector<int> chosen = sampleOf(context, most);
  DeviceTask task = probe(context, chosen, Depth::everything);
  task.isLive = !onCopy;
  const Tensors& reading = HG_TRY(queue.run({std::move(task)}))[0];
  const int rows = sizeOf(chosen);

  Examination exam{.examples = rows, .loss = reading.at(kDataLoss)[0]};
  Sample all;
  for (int i = 0; i < sizeOf(network.inputs); ++i) {
    const Sample sample = sampleAt(reading, valuesName({i, true}), network, {i, true}, rows);
    exam.inputs.push_back({network.inputs[i].name, Distribution::of(sample.values()), sample.variation()});
    all.rows.insert(all.rows.end(), sample.rows.begin(), sample.rows.end());
  }
  exam.allInputs = Distribution::of(all.values());
  for (int i = 0; i < sizeOf(network.layers); ++i) {
    const LayerNode& node = network.layers[i];
    LayerHealth& layer = exam.layers.emplace_back(node.name, node.type);
    if (node.activation != nullptr) layer.activation = node.activation->name;
    addActivations(layer, sampleAt(reading, valuesName({i}), network, {i}, rows),
                   node.output.empty() ? 1 : node.output.back());
    addWeights(layer, network.layers[node.owner].name, context, reading);
  }
  for (int i = 0; i < sizeOf(network.outputs); ++i) {
    const ModelOutput& output = network.outputs[i];
    if (reading.at(lossName(i)).empty()) continue;
    const double baseline = reading.at(baselineName(i))[0];
    exam.outputs.push_back({output.name, output.layer, reading.at(lossName(i))[0], baseline,
                            sampleAt(reading, targetsName(i), network, {output.layer}, rows).variation()});
    exam.baseline += output.weight * baseline;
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
  Json json = Json::object({{"examples", examples},
                            {"loss", loss},
                            {"baselineLoss", baseline},
                            {"inputs", allInputs.toJson()},
                            {"layers", list}});
  Json byInput = Json::object();
  for (const InputHealth& input : inputs) byInput.set(input.name, input.values.toJson());
  if (!inputs[0].name.empty()) json.set("inputsByName", std::move(byInput));
  Json byOutput = Json::object();
  for (const OutputHealth& output : outputs) {
    byOutput.set(output.name, Json::object({{"loss", output.loss}, {"baselineLoss", output.baseline}}));
  }
  if (!outputs.empty() && !outputs[0].name.empty()) json.set("outputs", std::move(byOutput));
  return json;
}

}  // namespace hg::doctor
