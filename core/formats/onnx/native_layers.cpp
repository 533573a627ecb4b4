#include "formats/onnx/native_layers.h"

#include <algorithm>
#include <array>

#include "formats/recurrences.h"
#include "model/layers/batch_norm.h"
#include "model/layers/layer_norm.h"
#include "model/layers/upsample.h"

namespace hg::onnx {
namespace {

/// One layer in one pass.
struct BuiltLayer {
  const ModelGraph* model;
  const Weights* weights;
  const LayerNode* node;
  const LayerFlow* flow;

  Value input() const { return flow->inputs[0].value; }

  /// None if the layer has no weight of that role.
  Value weight(std::string_view role) const {
    const int position = model->findWeight(*node, role);
    return position < 0 ? Value{}
                        : input().graph()->input({model->weights[position].name, model->weights[position].shape});
  }
};

/// A rule that reads those of the values that exist.
Rule ruleReading(std::vector<Value> inputs, std::function<Tensor(Translator&)> write) {
  std::erase(inputs, Value{});
  return {std::move(inputs), std::move(write)};
}

/// An operator that takes x with its axes in `order`, and then whole vectors, and keeps that order.
Rule normRule(const char* op, Value x, const Axes& order, const std::vector<Value>& vectors, double epsilon) {
  std::vector<Value> inputs = vectors;
  inputs.push_back(x);
  return ruleReading(inputs, [=](Translator& t) {
    Tensor y = t.whole(x, order);
    std::vector names{y.name};
    for (const Value vector : vectors) names.push_back(vector ? t.whole(vector).name : Name::none);
    y.name = t.writer.node(op, names, {{"epsilon", epsilon}});
    return y;
  });
}

Rule batchNorm(const BuiltLayer& layer, const layers::BatchNorm& options) {
  const Value x = layer.input();
  const Value bias = options.bias ? layer.weight("bias") : constant(*x.graph(), 0, {x.size(-1)});
  return normRule("BatchNormalization", x, channelsFirst(x.rank()),
                  {layer.weight("weight"), bias, layer.weight("runningMean"), layer.weight("runningVar")},
                  options.epsilon);
}

Rule layerNorm(const BuiltLayer& layer, const layers::LayerNorm& options) {
  return normRule("LayerNormalization", layer.input(), firstAxes(layer.input().rank()),
                  {layer.weight("weight"), layer.weight("bias")}, options.epsilon);
}

Rule upsample(const BuiltLayer& layer, const layers::Upsample& options) {
  const Value x = layer.input();
  const Value y = layer.flow->beforeActivation;
  std::vector<float> scales{1, 1};
  for (int axis = 1; axis < x.rank() - 1; ++axis)
    scales.push_back(static_cast<float>(ceilDiv(y.size(axis), x.size(axis))));
  std::vector<Attribute> attributes{{"coordinate_transformation_mode", "asymmetric"}, {"nearest_mode", "floor"}};
  if (options.mode == layers::Upsample::Mode::linear) attributes = {{"mode", "linear"}};
  return {{x}, [=](Translator& t) {
            const Axes order = channelsFirst(x.rank());
            const Name factors = t.writer.derivedWeight("scales", {x.rank()}, scales);
            return heldAs(t.writer.node("Resize", {t.whole(x, order).name, Name::none, factors}, attributes), y.shape(),
                          order);
          }};
}

/// Our weights [rows, gates * units] of these roles as one of ONNX's, in which each is [gates * units, rows] and gate i
/// is our gate `gates[i]`.
Name gateWeights(Writer& writer, const BuiltLayer& layer, std::initializer_list<const char*> roles, const Axes& gates) {
  std::vector<float> values;
  const Weight* first = nullptr;
  for (const char* role : roles) {
    const int position = layer.model->findWeight(*layer.node, role);
    if (position < 0) return Name::none;
    if (first == nullptr) first = &layer.model->weights[position];
    const std::vector<float> byGate = transposed((*layer.weights)[position], first->shape, {1, 0});
    const auto size = std::ssize(byGate) / std::ssize(gates);
    for (const int gate : gates)
      values.insert(values.end(), byGate.begin() + (gate * size), byGate.begin() + ((gate + 1) * size));
  }
  const Shape& shape = first->shape;
  return writer.derivedWeight(first->name, shape.size() == 2 ? Shape{1, shape[1], shape[0]} : Shape{1, sizeOf(values)},
                              values);
}

Value named(const std::vector<NamedValue>& values, const std::string& name, Value fallback = {}) {
  const auto found = std::ranges::find(values, name, &NamedValue::name);
  return found == values.end() ? fallback : found->value;
}

void useRecurrence(Translator& translator, const BuiltLayer& layer, const layers::Recurrence& options, const Pass& pass,
                   const Forwarded& built) {
  const bool isGru = layer.node->def == &layers::kGru;
  const std::vector<Flow>& given = layer.flow->inputs;
  const std::array stateNames{cat(layer.node->name, ".hidden"), cat(layer.node->name, ".cell")};
  std::vector inputs{given[0].value, given[0].lengths};
  for (size_t i = 0; i < stateNames.size(); ++i) {
    inputs.push_back(named(pass.initialState, stateNames[i], i + 1 < given.size() ? given[i + 1].value : Value{}));
  }

  // Gives every step's state, [steps, 1, batch, units], and then each part of the last, [1, batch, units].
  const auto run = [=, &options](Translator& t) {
    // Our gates are reset, update, new, and input, forget, candidate, output.
    const Axes gates = isGru ? Axes{1, 0, 2} : Axes{0, 3, 1, 2};
    std::vector names{t.whole(inputs[0], {1, 0, 2}).name, gateWeights(t.writer, layer, {"weight"}, gates),
                      gateWeights(t.writer, layer, {"recurrentWeight"}, gates),
                      gateWeights(t.writer, layer, {"bias", "recurrentBias"}, gates),
                      inputs[1] ? t.whole(inputs[1], {0}, DataType::int32).name : Name::none};
    for (const Value state : std::span(inputs).subspan(2))
      names.push_back(state ? t.merged(state, {{}, {0}, {1}}) : Name::none);
    std::vector<Attribute> attributes{{"hidden_size", options.units},
                                      {"direction", options.reverse ? "reverse" : "forward"}};
    if (isGru) attributes.emplace_back("linear_before_reset", 1);
    return t.writer.node(isGru ? "GRU" : "LSTM", names, attributes, isGru ? 2 : 3);
  };
  const auto give = [&](Value y, int output) {
    if (!y) return;
    const std::vector<Axes> groups =
        output == 0 ? std::vector<Axes>{{1}, {}, {0}, {2}} : std::vector<Axes>{{}, {0}, {1}};
    translator.setRule(y, ruleReading(inputs, [=](Translator& t) { return t.split(run(t)[output], y, groups); }));
  };
  give(layer.flow->beforeActivation, options.sequence ? 0 : 1);
  give(named(built.finalState, stateNames[0]), 1);
  give(named(built.finalState, stateNames[1]), 2);
}

struct NativeActivation {
  std::string_view name;
  Name (*write)(Writer& writer, Name x);
};

/// Runtimes fuse these into the convolution or the product before them.
constexpr auto kActivations = std::to_array<NativeActivation>({
    {"relu", [](Writer& w, Name x) { return w.node("Relu", {x}); }},
    {"leakyRelu", [](Writer& w, Name x) { return w.node("LeakyRelu", {x}, {{"alpha", 0.01}}); }},
    {"elu", [](Writer& w, Name x) { return w.node("Elu", {x}); }},
    {"relu6", [](Writer& w, Name x) { return w.node("Clip", {x, w.scalar(0), w.scalar(6)}); }},
    {"hardSigmoid", [](Writer& w, Name x) { return w.node("HardSigmoid", {x}, {{"alpha", 1.0 / 6}}); }},
    {"hardSwish", [](Writer& w, Name x) { return w.node("HardSwish", {x}); }},
});

void useActivation(Translator& translator, const Activation& activation, Value x) {
  const auto native = std::ranges::find(kActivations, activation.name, &NativeActivation::name);
  if (native == kActivations.end()) return;
  // The graph has these nodes already, and gives them again.
  translator.setRule(activation.apply(x), {{x}, [x, write = native->write](Translator& t) {
                                             Tensor y = t.as(DataType::float32, x);
                                             y.name = write(t.writer, y.name);
                                             return y;
                                           }});
}

}  // namespace

void useNativeLayers(Translator& translator, const ModelGraph& model, const Weights& weights, const Pass& pass,
                     const Forwarded& built) {
  for (const int position : model.order) {
    const LayerNode& node = model.layers[position];
    const BuiltLayer layer{&model, &weights, &node, &built.layers[position]};
    const Value y = layer.flow->beforeActivation;
    if (const auto* options = node.as<layers::BatchNorm>()) translator.setRule(y, batchNorm(layer, *options));
    if (const auto* options = node.as<layers::LayerNorm>()) translator.setRule(y, layerNorm(layer, *options));
    // Resize would blend a sequence's last step with its padding.
    const auto* resizing = node.as<layers::Upsample>();
    if (resizing != nullptr && !layer.flow->lengths && y != layer.input())
      translator.setRule(y, upsample(layer, *resizing));
    if (const auto* options = recurrenceOf(node)) useRecurrence(translator, layer, *options, pass, built);
    if (node.activation != nullptr) useActivation(translator, *node.activation, y);
  }
}

}  // namespace hg::onnx
