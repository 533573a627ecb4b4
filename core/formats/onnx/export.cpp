#include "formats/onnx/export.h"

#include <algorithm>
#include <cmath>

#include "graph/ops.h"
#include "model/padding.h"

namespace hg::onnx {
namespace {

/// What Loss::predict gives, but with the output's own axes, of which the batch's must stay apart.
Value predictionsOf(const ModelOutput& output, const Flow& flow) {
  const Value y = flow.value;
  if (!output.hasLoss || output.loss.targets == TargetKind::value) return y;
  if (output.loss.targets != TargetKind::label) return fillPadding(sigmoid(y), flow.lengths);
  const Value shares = exp(y - reduceMax(y, {-1}, true));
  return fillPadding(shares / reduceSum(shares, {-1}, true), flow.lengths);
}

Feed writeInput(Writer& writer, const ModelInput& input, DataType type, bool isPadded) {
  const std::string name = input.name.empty() ? "input" : input.name;
  writer.setScope(name);
  Feed feed{writer.input(name, type, withLeading(kBatch, input.shape)), type};
  if (type == DataType::uint8)
    feed = {writer.node("Div", {writer.cast(feed.value, DataType::float32), writer.scalar(255)})};
  if (isPadded)
    feed.lengths = writer.input(input.name.empty() ? "lengths" : cat("lengths.", name), DataType::int32, {kBatch});
  return feed;
}

}  // namespace

Result<> checkFinite(const ModelGraph& model, const Weights& weights) {
  for (size_t i = 0; i < weights.size(); ++i) {
    if (std::ranges::all_of(weights[i], [](float value) { return std::isfinite(value); })) continue;
    return fail("invalidWeights", "exportOnnx: the weight ", quote(model.weights[i].name),
                " holds a NaN or an infinity; train again with a lower learning rate");
  }
  return {};
}

std::vector<Name> writePredictions(Writer& writer, const ModelGraph& model, const Weights& weights,
                                   const std::vector<Feed>& inputs, const std::vector<Name>& initialState) {
  Graph graph;
  Translator translator(writer, graph);
  // A weight's name has a dot, so a number is free.
  const auto batchOf = [&](const Shape& example, Name name, DataType type) {
    const Value value = graph.input({cat(graph.size()), withLeading(kBatch, example)});
    translator.bind(value, name, type);
    return value;
  };
  std::vector<Flow> flows;
  for (const auto& [value, type, lengths] : inputs) {
    const Value x = batchOf(model.inputs[flows.size()].shape, value, type);
    flows.push_back({x, lengths == Name::none ? Value{} : batchOf({}, lengths, DataType::int32)});
  }
  Pass pass;
  for (size_t i = 0; i < initialState.size(); ++i) {
    pass.initialState.push_back(
        {model.states[i].name, batchOf(model.states[i].shape, initialState[i], DataType::float32)});
  }
  for (size_t i = 0; i < weights.size(); ++i) {
    const Weight& weight = model.weights[i];
    translator.bind(graph.input({weight.name, weight.shape}), writer.weight(weight.name, weight.shape, weights[i]));
  }

  const Forwarded built = forward(model, flows, pass);
  for (const int position : model.order) translator.setScope(built.layers[position].value, model.layers[position].name);
  useNativeLayers(translator, model, weights, pass, built);
  std::vector<Value> results;
  for (const ModelOutput& output : model.outputs)
    results.push_back(predictionsOf(output, built.outputs[results.size()]));
  for (const ModelState& state : model.states) {
    results.push_back(std::ranges::find(built.finalState, state.name, &NamedValue::name)->value);
  }
  return translator.translate(results);
}

Result<> writeModel(Writer& writer, const ModelGraph& whole, const Weights& weights, const ExportOptions& options) {
  const auto [model, types, isPadded] = HG_TRY(applyOptions(whole, options));
  std::vector<Feed> inputs;
  for (size_t i = 0; i < model.inputs.size(); ++i)
    inputs.push_back(writeInput(writer, model.inputs[i], types[i], isPadded[i]));
  std::vector<Name> initialState;
  for (const auto& [name, shape] : model.states) {
    if (!options.initialState) break;
    initialState.push_back(writer.input(cat("initialState.", name), DataType::float32, withLeading(kBatch, shape)));
  }

  const std::vector<Name> results = writePredictions(writer, model, weights, inputs, initialState);
  auto result = results.begin();
  for (const ModelOutput& output : model.outputs) {
    writer.output(output.name.empty() ? "output" : output.name, *result++, withLeading(kBatch, output.shape));
  }
  for (const auto& [name, shape] : model.states) {
    if (options.returnState) writer.output(cat("state.", name), *result++, withLeading(kBatch, shape));
  }
  return {};
}

}  // namespace hg::onnx
