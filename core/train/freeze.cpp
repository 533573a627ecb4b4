#include "train/freeze.h"

#include <vector>

#include "base/options.h"

namespace hg {
namespace {

/// Whether each layer learns after the changes. Blocks come first, so a name inside one can override it.
Result<std::vector<int>> nextFlags(const ModelGraph& network, const Json& changes) {
  if (!changes.isObject()) {
    return fail("invalidOption", "setTrainable: expects an object such as { dense1: false }, but got ", quote(changes));
  }
  for (const std::string& name : changes.keys()) {
    HG_TRY(findLayer(network, name, "setTrainable"));
    if (changes[name].isBoolean()) continue;
    return fail("invalidOption", "setTrainable: ", name, " must be true or false, but got ", quote(changes[name]));
  }

  const std::vector<LayerSummary>& layers = network.layers;
  std::vector<int> flags;
  flags.reserve(layers.size());
  for (const LayerSummary& layer : layers) flags.push_back(layer.trainable ? 1 : 0);
  for (int i = 0; i < sizeOf(layers); ++i) {
    const Json& change = changes[layers[i].name];
    if (change.isNull()) continue;
    for (int j = i; j == i || (j < sizeOf(layers) && layers[j].depth > layers[i].depth); ++j) {
      flags[j] = change.boolean() ? 1 : 0;
    }
    // A layer learns only if the blocks around it do.
    for (int j = i, depth = layers[i].depth; change.boolean() && depth > 0; --j) {
      if (layers[j].depth >= depth) continue;
      depth = layers[j].depth;
      flags[j] = 1;
    }
  }
  return flags;
}

/// A layer, or a list of them, with its flags written in. It meets the layers in the order that a forward pass does.
Json withFlags(const Json& spec, const std::vector<int>& flags, size_t& next) {
  if (spec.isArray()) {
    Json list = Json::array();
    for (const Json& item : spec.items()) list.push(withFlags(item, flags, next));
    return list;
  }
  Json layer = spec;
  const bool learns = flags[next++] != 0;
  if (!learns || !spec["trainable"].isNull()) layer.set("trainable", learns);
  for (const char* inner : {"layers", "shortcut", "branches"}) {
    if (spec[inner].isArray()) layer.set(inner, withFlags(spec[inner], flags, next));
  }
  return layer;
}

}  // namespace

Result<Model> withTrainable(const Model& model, const Json& changes) {
  const std::vector<int> flags = HG_TRY(nextFlags(model.network, changes));
  size_t next = 0;
  Json spec = model.network.spec;
  spec.set("layers", withFlags(spec["layers"], flags, next));
  require(next == flags.size(), "every layer of a spec is in a known list");

  Model changed = model;
  changed.network = HG_TRY(parseModelGraph(spec));
  for (size_t i = 0; i < model.network.weights.size(); ++i) {
    // Empty moments under a late step's bias corrections would make the first updates several times too large.
    if (changed.network.weights[i].trainable && !model.network.weights[i].trainable) changed.state.step = 0;
  }
  return changed;
}

}  // namespace hg
