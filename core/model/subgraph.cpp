#include "model/subgraph.h"

#include <algorithm>
#include <ranges>

#include "model/forward.h"
#include "model/spec.h"
#include "model/wiring.h"

namespace hg {
namespace {

/// Finds the shapes, states and ids of a model whose inputs or layers have changed.
Result<ModelGraph> remeasured(ModelGraph model, const std::vector<bool>& hasOtherSteps, std::string_view place) {
  model.widest = 1;
  Graph graph;
  Forward trial{&model, {}, Forward::Purpose::reshape, &model};
  const Result<> outcome = trial.runTrial(graph, hasOtherSteps);
  if (outcome) return model;
  const Error& error = outcome.error();
  return fail(error.code() == "tooLarge" ? "tooLarge" : "invalidData", place, ": ", error.message());
}

/// Has those that read the layers `starts` read new inputs instead, which come before the model's own.
void cutAt(ModelGraph& model, const std::vector<int>& starts) {
  for (LayerNode& layer : model.layers) {
    for (Edge& edge : layer.inputs) {
      const int start = static_cast<int>(std::ranges::find(starts, edge.index) - starts.begin());
      if (edge.isInput) {
        edge.index += sizeOf(starts);
      } else if (start < sizeOf(starts)) {
        edge = {start, true};
      }
    }
  }
  for (const int start : std::views::reverse(starts)) {
    model.inputs.insert(model.inputs.begin(), {model.layers[start].name, model.layers[start].output});
  }
}

/// For each layer, whether it depends on one of the first `count` inputs.
std::vector<bool> layersAfter(const ModelGraph& model, int count) {
  std::vector<bool> isAfter(model.layers.size());
  for (const int position : model.order) {
    for (const auto [index, isInput] : model.layers[position].inputs) {
      if (isInput ? index < count : isAfter[index]) isAfter[position] = true;
    }
  }
  return isAfter;
}

/// Leaves the layers that no output depends on out of the order.
void dropUnusedLayers(ModelGraph& model) {
  std::vector<bool> isUsed(model.layers.size());
  for (const ModelOutput& output : model.outputs) isUsed[output.layer] = true;
  for (const int position : std::views::reverse(model.order)) {
    for (const auto [index, isInput] : model.layers[position].inputs) {
      if (isUsed[position] && !isInput) isUsed[index] = true;
    }
    if (!isUsed[position]) model.layers[position].inputs.clear();
    if (!isUsed[position]) model.layers[position].flops = 0;
  }
  std::erase_if(model.order, [&](int position) { return !isUsed[position]; });
}

void dropInput(ModelGraph& model, int input) {
  model.inputs.erase(model.inputs.begin() + input);
  for (LayerNode& layer : model.layers) {
    for (Edge& edge : layer.inputs) edge.index -= edge.isInput && edge.index > input ? 1 : 0;
  }
}

}  // namespace

Result<int> positionOfLayer(const ModelGraph& model, std::string_view name, std::string_view place) {
  const std::vector<std::string> names = schema::namesOf(model.layers);
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<int>(found - names.begin());
  return fail("invalidOption", place, ": the model has no layer ", quote(name), "; ", suggest(name, names));
}

Result<ModelGraph> subgraph(const ModelGraph& model, std::span<const std::string> from, std::string_view to,
                            std::string_view place) {
  std::vector<int> starts;
  for (const std::string& name : from) {
    // An input is where the model starts anyway.
    if (!name.empty() && std::ranges::contains(model.inputs, name, &ModelInput::name)) continue;
    const int start = HG_TRY(positionOfLayer(model, name, place));
    if (!std::ranges::contains(starts, start)) starts.push_back(start);
  }
  ModelGraph part = model;
  cutAt(part, starts);
  if (!to.empty()) {
    const int end = HG_TRY(positionOfLayer(model, to, place));
    part.outputs = {{.loss = withoutLoss(model.layers[end].output), .hasLoss = false, .layer = end}};
  }
  const std::vector<bool> isAfter = layersAfter(part, starts.empty() ? sizeOf(part.inputs) : sizeOf(starts));
  std::erase_if(part.outputs, [&](const ModelOutput& output) {
    return !isAfter[output.layer] || std::ranges::contains(starts, output.layer);
  });
  dropUnusedLayers(part);

  for (int input = sizeOf(part.inputs) - 1; input >= 0; --input) {
    if (isRead(part, {input, true})) continue;
    if (input < sizeOf(starts)) {
      return fail("invalidOption", place, ": from gives the output of ", quote(part.inputs[input].name), ", but ",
                  to.empty() ? "no output comes" : cat(quote(to), " does not come"),
                  " after that; name an earlier layer");
    }
    dropInput(part, input);
  }
  if (part.inputs.size() == 1 && !starts.empty()) part.inputs[0].name.clear();
  if (part.inputs.size() > 1 && part.inputs.back().name.empty()) part.inputs.back().name = kPlainInput;
  return remeasured(std::move(part), {}, place);
}

Result<ModelGraph> withSteps(const ModelGraph& model, std::span<const int> steps, std::string_view place) {
  ModelGraph resized = model;
  std::vector<bool> isChanged;
  for (ModelInput& input : resized.inputs) {
    const int count = steps[isChanged.size()];
    isChanged.push_back(count != input.shape[0]);
    input.shape[0] = count;
    if (count >= 1 && elementCount(input.shape) <= kMaxExampleSize) continue;
    return fail(count < 1 ? "invalidData" : "tooLarge", place, ": an example has from 1 to ", kMaxExampleSize,
                " values, but got ", input.shape, "; give it another number of steps");
  }
  return remeasured(std::move(resized), isChanged, place);
}

}  // namespace hg
