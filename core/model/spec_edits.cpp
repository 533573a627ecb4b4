#include "model/spec_edits.h"

#include <utility>
#include <vector>

#include "model/spec.h"

namespace hg {
namespace {

/// Meets the layers in the order in which they were read.
struct Editor {
  const ModelGraph* model;
  const std::function<void(Json&, int)>* change;
  int next = 0;

  /// A list of layers, or of such lists.
  Json list(const Json& items) {
    Json edited = Json::array();
    for (const Json& item : items.items()) edited.push(item.isArray() ? list(item) : layer(item));
    return edited;
  }

  Json layer(Json json) {
    const int position = next++;
    for (const std::string_view key : model->layers[position].def->branches) {
      if (json[key].isArray()) json.set(key, list(json[key]));
    }
    (*change)(json, position);
    return json;
  }
};

}  // namespace

Json editLayers(const ModelGraph& model, const std::function<void(Json&, int)>& change) {
  Json spec = model.spec;
  spec.set("layers", Editor{&model, &change}.list(spec["layers"]));
  return spec;
}

Json withLayerAfterInput(const ModelGraph& model, int input, Json layer) {
  const std::string& given = model.inputs[input].name;
  const std::string_view name = given.empty() ? kPlainInput : given;
  Json spec = editLayers(model, [&](Json& reader, int position) {
    // The new layer would take a number from the others of its type, whose names the spec may use.
    if (model.layers[position].type == layer["type"].string()) reader.set("name", model.layers[position].name);
    std::vector<std::string> from = model.layers[position].from;
    for (std::string& each : from) each = each == name ? layer["name"].string() : each;
    if (from != model.layers[position].from) reader.set("from", from.size() == 1 ? Json(from[0]) : Json(from));
  });
  if (model.inputs.size() > 1) layer.set("from", name);
  std::vector<Json> layers = spec["layers"].items();
  layers.insert(layers.begin(), std::move(layer));
  spec.set("layers", layers);
  return spec;
}

}  // namespace hg
