#include "model/spec.h"

#include <algorithm>

#include "model/activations.h"
#include "model/limits.h"

namespace hg {

Result<> NameList::read(const Json& json, std::string_view name, const Place& place) {
  if (json.isString()) items.push_back(json.string());
  for (const Json& item : json.items()) items.push_back(item.string());
  const bool isList = json.isArray() && !items.empty() && std::ranges::all_of(json.items(), &Json::isString);
  if (json.isString() || isList) return {};
  return place.mustBe(name, "the name of an input or of an earlier layer, or a list of such names", json);
}

Result<> LayerList::read(const Json& json, std::string_view name, const Place& place) const {
  const bool isFlat = json.isArray() && std::ranges::none_of(json.items(), &Json::isArray);
  if (isFlat && (mayBeEmpty || !json.items().empty())) return {};
  return place.mustBe(name, mayBeEmpty ? "a list of layers" : "a list of at least one layer", json);
}

void LayerOptions::declare(Fields& f) {
  f.add("name", name)
      .length(1, kMaxNameBytes)
      .help(
          "What `from` and `outputs` call it, and the prefix of its weights' names. Default: `<type><n>`, counted "
          "for each type from 1, depth first.");
  f.add("activation", activation).oneOf(activations()).typeScript("Activation").help("Applied last.");
  f.add("trainable", trainable).help("`false` freezes the layer and those inside it. Default: `true`.");
  f.add("from", from).help("The inputs or earlier layers that it reads. Default: the layer before it.");
  f.add("shares", shares)
      .length(1, kMaxNameBytes)
      .help("An earlier layer of the same type, whose weights it uses in place of any of its own.");
}

void LayerSpec::declare(Fields& f) {
  f.title("Layer", "One layer of a model.");
  const std::vector<LayerType> types = layerTypes();
  int position = 0;
  f.tag("type", position, types);
  type = types[position];
  layer.reset(type.def->create());
  layer->declare(f);
  if (type.def->hasMatrices) matrices.declare(f);
  options.declare(f);
}

Result<> OutputSpec::read(const Json& json, std::string_view name, const Place& place) {
  struct Record {
    OutputSpec* output;
    void declare(Fields& f) const {
      f.add("loss", output->loss);
      f.add("weight", output->weight).range(0);
    }
  } record{this};
  const Place inside{cat(place.text, ": ", name), place.code};
  if (json.isString())
    return inside.refuse("expects an object, but got ", quote(json), "; write { loss: ", quote(json), " }");
  return readJson(json, record, inside);
}

void ModelSpec::declare(Fields& f) {
  f.add("input", input).range(1, kMaxExampleSize).length(1, kMaxExampleRank);
  f.add("inputs", inputs).length(1, kMaxPorts);
  f.add("layers", layers).required();
  f.add("loss", loss);
  f.add("outputs", outputs).length(1, kMaxPorts);
}

Result<> ModelSpec::check(const Place& place) const {
  if (input && inputs) return place.refuse("has both input and inputs; give one shape, or a shape for each name");
  if (!input && !inputs) {
    return place.refuse("input is missing; give the shape of one example, such as [28, 28, 1], or name several with ",
                        "inputs: { a: [4], b: [2] }");
  }
  if (loss && outputs) return place.refuse("has both loss and outputs; give each output its loss, inside outputs");
  return {};
}

std::vector<const Json*> branchesIn(const Json& option) {
  if (option.items().empty() || !option.items()[0].isArray()) return {&option};
  std::vector<const Json*> branches;
  for (const Json& branch : option.items()) branches.push_back(&branch);
  return branches;
}

}  // namespace hg
