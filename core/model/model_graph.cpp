#include "model/model_graph.h"

#include <algorithm>

#include "model/forward.h"
#include "model/spec.h"
#include "model/wiring.h"

namespace hg {
namespace {

/// Whether a value of `inputs` is the shape of an example.
bool isShape(const Json& json) {
  const auto isSize = [](const Json& size) { return Range::whole(1, kMaxExampleSize).holds(size); };
  const int rank = sizeOf(json.items());
  return json.isArray() && rank >= 1 && rank <= kMaxExampleRank && std::ranges::all_of(json.items(), isSize);
}

Result<> readInputs(ModelGraph& model, const ModelSpec& spec, const Place& place) {
  if (spec.input) model.inputs.push_back({"", *spec.input});
  for (const auto& [name, shape] : spec.inputs.value_or(ByName<Json>())) {
    if (name.empty() || sizeOf(name) > kMaxNameBytes) {
      return place.mustBe("the name of an input", cat("text of 1 to ", kMaxNameBytes, " bytes"), name);
    }
    if (!isShape(shape)) {
      return place.mustBe(cat("the input ", quote(name)),
                          cat("the shape of one example: 1 to ", kMaxExampleRank, " sizes from 1, such as [4]"), shape);
    }
    model.inputs.push_back({name});
    for (const Json& size : shape.items()) model.inputs.back().shape.push_back(size.integer());
  }
  for (const ModelInput& input : model.inputs) {
    if (elementCount(input.shape) <= kMaxExampleSize) continue;
    return fail("tooLarge", place.text, ": input ", input.shape, " is past the limit of ", kMaxExampleSize,
                " values for one example; use smaller examples");
  }
  return {};
}

Result<> readOutputs(ModelGraph& model, const ByName<OutputSpec>& outputs, const Place& place) {
  const std::vector<std::string> names = schema::namesOf(model.layers);
  for (const auto& [name, output] : outputs) {
    const int layer = static_cast<int>(std::ranges::find(names, name) - names.begin());
    if (layer == sizeOf(names)) {
      return place.refuse("outputs names ", quote(name), ", but no layer has that name; ", suggest(name, names));
    }
    if (output.weight && !output.loss) {
      return place.refuse("the output ", quote(name), " has a weight but no loss; give it a loss, or write {}");
    }
    model.outputs.push_back(
        {.name = name, .weight = output.weight.value_or(1), .hasLoss = output.loss.has_value(), .layer = layer});
  }
  return {};
}

/// A layer or an input that nothing depends on is nearly always a `from` that was left out.
Result<> checkAllIsUsed(const ModelGraph& model, std::vector<int> ends, const Place& place) {
  for (const ModelOutput& output : model.outputs) ends.push_back(output.layer);
  for (const int position : model.order) {
    if (std::ranges::contains(ends, position) || isRead(model, {position})) continue;
    const std::string name = quote(model.layers[position].name);
    return placeOfLayer(model, position)
        .refuse("nothing reads ", name, "; name it in a later layer's from, list it in outputs, or remove it");
  }
  for (int i = 0; i < sizeOf(model.inputs); ++i) {
    if (isRead(model, {i, true})) continue;
    return place.refuse("no layer reads the input ", quote(model.inputs[i].name), "; name it in a from, or remove it");
  }
  return {};
}

/// Refuses a `shares` that has no effect. Inside a block that shares, a layer may well have no weights.
Result<> checkSharing(const ModelGraph& model) {
  for (int position = 0; position < sizeOf(model.layers); ++position) {
    const LayerNode& layer = model.layers[position];
    if (layer.owner == position) continue;
    int64_t parameters = 0;
    for (int i = position; i < layer.end; ++i) parameters += model.layers[model.layers[i].owner].parameters;
    if (parameters == 0) {
      return placeOfLayer(model, position)
          .refuse(quote(model.layers[layer.owner].name), " has no weights to share; leave out shares");
    }
    position = layer.end - 1;
  }
  return {};
}

Result<> readLoss(ModelGraph& model, ModelOutput& output, const Json& loss, const Place& place) {
  if (!output.hasLoss) {
    output.loss = withoutLoss(output.shape);
    return {};
  }
  const Result<Loss> parsed = parseLoss(loss, output.shape);
  if (!parsed && !output.name.empty()) {
    return fail(parsed.error().code(), "output ", quote(output.name), ": ", parsed.error().message());
  }
  output.loss = HG_TRY(parsed);
  model.widest = std::max(model.widest, output.loss.widest);
  const Activation* activation = model.layers[output.layer].activation;
  if (output.loss.name == "binaryCrossEntropy" && activation != nullptr && activation->name == "sigmoid") {
    return place.refuse(output.name.empty() ? "the last layer" : cat("the output ", quote(output.name)),
                        " ends in a sigmoid, so every prediction would be above 0.5; leave it out, since ",
                        "binaryCrossEntropy and predict apply it");
  }
  return {};
}

}  // namespace

Loss withoutLoss(const Shape& output) { return {.output = output, .predict = flatRows}; }

int ModelGraph::findWeight(const LayerNode& layer, std::string_view role) const {
  const auto found = std::ranges::find(weights, cat(layers[layer.owner].name, ".", role), &Weight::name);
  return found == weights.end() ? -1 : static_cast<int>(found - weights.begin());
}

Result<ModelGraph> parseModelGraph(const Json& json) {
  const Place place{"spec", "invalidSpec"};
  const ModelSpec spec = HG_TRY(readAs<ModelSpec>(json, place));
  ModelGraph model{.spec = json};
  HG_TRY(readInputs(model, spec, place));
  const int last = HG_TRY(wireLayers(model, json["layers"]));
  if (spec.outputs) {
    HG_TRY(readOutputs(model, *spec.outputs, place));
  } else {
    model.outputs.push_back({.layer = last});
  }

  Graph graph;
  Forward trial{&model, {.training = true}, Forward::Purpose::declare, &model};
  HG_TRY(trial.runTrial(graph));
  HG_TRY(checkAllIsUsed(model, trial.lossLayers, place));
  HG_TRY(checkSharing(model));
  for (ModelOutput& output : model.outputs) {
    HG_TRY(readLoss(model, output, (spec.outputs ? json["outputs"][output.name] : json)["loss"], place));
  }
  if (!model.addsLoss && std::ranges::none_of(model.outputs, &ModelOutput::hasLoss)) {
    return place.refuse(R"(no output has a loss; give one, as in { loss: "mse" })");
  }
  return model;
}

}  // namespace hg
