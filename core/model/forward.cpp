#include "model/forward.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "model/layer_builder.h"
#include "model/noise.h"
#include "model/padding.h"

namespace hg {
namespace {

/// Builds a layer up to its activation, if its StepRule allows the lengths that it is given.
Result<Value> buildChecked(LayerBuilder& layer, bool hasLengths) {
  const StepRule rule = layer.node.def->steps;
  const Value x = layer.inputs[0].value;
  if (hasLengths && rule == StepRule::unknown) {
    return layer.refuse("cannot take padded sequences; put it after a global pool, or leave out lengths");
  }
  if (hasLengths && rule == StepRule::eachStep && x.rank() == 2) {
    return layer.refuse("would take the padded steps of ", exampleShape(x), " as features; give each step an axis of ",
                        "features, as in ", Shape{x.size(1), 1});
  }
  layer.isStreamable = rule == StepRule::eachValue || rule == StepRule::eachStep;
  const Value y = HG_TRY(layer.node.layer->build(layer, x));
  HG_TRY(layer.reserve("output", exampleShape(y)));
  return y;
}

Result<> buildLayer(Forward& forward, int position) {
  const LayerNode& node = forward.model->layers[position];
  LayerFlow& flow = forward.result.layers[position];
  bool hasLengths = false;
  for (const auto [index, isInput] : node.inputs) {
    flow.inputs.push_back(isInput ? forward.inputs[index] : Flow(forward.result.layers[index]));
    hasLengths = hasLengths || flow.inputs.back().lengths;
  }
  if (forward.findings != nullptr) forward.findings->layers[position].flops = 0;

  LayerBuilder layer(forward, position, flow.inputs);
  const Result<Value> built = buildChecked(layer, hasLengths);
  if (hasLengths && forward.purpose == Forward::Purpose::reshape && !layer.isStreamable) {
    return layer.refuse("depends on other steps than the present one, so it cannot take a sequence in pieces; give as ",
                        "many steps as the spec has, or use forward recurrences and layers that work on each step");
  }
  Value y = flow.beforeActivation = HG_TRY(built);
  if (node.activation != nullptr) {
    y = node.activation->apply(y);
    layer.countFlops(y, 1);
  }
  const bool isZeroed =
      beforeReshape(y) == beforeReshape(flow.inputs[0].value) && layer.lengths == flow.inputs[0].lengths;
  flow.value = isZeroed ? y : fillPadding(y, layer.lengths);
  flow.lengths = layer.lengths;
  if (forward.findings != nullptr) forward.findings->layers[position].output = exampleShape(y);
  return {};
}

/// For each layer, whether a cross-attention's context depends on it. A context is read whole in every call, so a
/// recurrence that went on from the last call would read it twice.
std::vector<bool> findContexts(const ModelGraph& model) {
  std::vector<bool> isContext(model.layers.size());
  for (const int position : std::views::reverse(model.order)) {
    const LayerNode& node = model.layers[position];
    for (int i = 0; i < sizeOf(node.inputs); ++i) {
      const auto [index, isInput] = node.inputs[i];
      if (!isInput && (isContext[position] || (i > 0 && node.def == &layers::kCrossAttention))) isContext[index] = true;
    }
  }
  return isContext;
}

}  // namespace

Result<> Forward::run(const std::vector<Flow>& given) {
  for (const Flow& input : given) {
    inputs.push_back({fillPadding(input.value, input.lengths), input.lengths});
    lengths.push_back(input.lengths);
  }
  result.layers.resize(model->layers.size());
  const std::vector<bool> isContext = findContexts(*model);
  for (const int position : model->order) {
    const size_t states = result.finalState.size();
    HG_TRY(buildLayer(*this, position));
    while (isContext[position] && result.finalState.size() > states) result.finalState.pop_back();
  }
  for (const ModelOutput& output : model->outputs) result.outputs.push_back(result.layers[output.layer]);
  return {};
}

Result<> Forward::runTrial(Graph& graph, const std::vector<bool>& isPadded) {
  if (pass.training) pass.keys = graph.input({"keys", {kRandomKeys}});
  std::vector<Flow> given;
  for (const ModelInput& input : model->inputs) {
    const size_t i = given.size();
    given.push_back({graph.input({cat("x", i), withLeading(1, input.shape)})});
    if (i < isPadded.size() && isPadded[i]) given[i].lengths = graph.input({cat("lengths", i), {1}});
    if (findings != nullptr) findings->widest = std::max(findings->widest, elementCount(input.shape));
  }
  HG_TRY(run(given));
  if (findings == nullptr) return {};
  findings->isRandom = streams > 0;
  findings->addsLoss = !lossLayers.empty();
  for (ModelOutput& output : findings->outputs) output.shape = model->layers[output.layer].output;
  findings->states.clear();
  for (const auto& [name, value] : result.finalState) findings->states.push_back({name, exampleShape(value)});
  return {};
}

int Forward::numberOf(Value length) const {
  return length ? static_cast<int>(std::ranges::find(lengths, length) - lengths.begin()) : -1;
}

Value beforeReshape(Value x) { return x.node().op == Op::reshape ? x.input(0) : x; }

Forwarded forward(const ModelGraph& model, const std::vector<Flow>& inputs, const Pass& pass) {
  Forward walk{&model, pass};
  require(inputs.size() == model.inputs.size() && walk.run(inputs).has_value(), "a checked model builds");
  return std::move(walk.result);
}

}  // namespace hg
