#include "train/diagnostics/specs.h"

namespace hg::doctor {
namespace {

struct Walk {
  const std::function<void(Json&, int)>* change;
  int position = 0;

  /// A list of layers, or of such lists.
  Json list(const Json& items) {
    Json next = Json::array();
    for (const Json& item : items.items()) next.push(item.isArray() ? list(item) : layer(item));
    return next;
  }

  Json layer(Json spec) {
    (*change)(spec, position++);
    for (const char* key : {"layers", "shortcut", "branches"}) {
      if (spec[key].isArray()) spec.set(key, list(spec[key]));
    }
    return spec;
  }
};

}  // namespace

Json withLayers(const Json& spec, const std::function<void(Json&, int)>& change) {
  Json next = spec;
  next.set("layers", Walk{&change}.list(spec["layers"]));
  return next;
}

std::vector<Json> layersOf(const Json& spec) {
  std::vector<Json> layers;
  withLayers(spec, [&](const Json& layer, int /*position*/) { layers.push_back(layer); });
  return layers;
}

Json withFirstLayer(const Json& spec, const Json& layer) {
  std::vector<Json> layers = spec["layers"].items();
  layers.insert(layers.begin(), layer);
  Json next = spec;
  next.set("layers", layers);
  return next;
}

Json without(const Json& object, std::string_view key) {
  Json next = Json::object();
  for (const std::string& each : object.keys()) {
    if (each != key) next.set(each, object[each]);
  }
  return next;
}

}  // namespace hg::doctor
