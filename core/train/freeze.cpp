#include "train/freeze.h"

#include <vector>

#include "model/spec_edits.h"
#include "model/subgraph.h"

namespace hg {
namespace {

/// Sets the flag of a layer, and of all that use the same weights. A layer learns only if the blocks around it do.
void setFlag(const std::vector<LayerNode>& layers, int position, bool learns, std::vector<bool>& flags) {
  for (int twin = 0; twin < sizeOf(layers); ++twin) {
    if (layers[twin].owner != layers[position].owner) continue;
    flags[twin] = learns;
    for (int block = 0; learns && block < twin; ++block) {
      if (layers[block].end > twin) flags[block] = true;
    }
  }
}

/// Whether each layer learns after the changes. Blocks come first, so a name inside one can override it.
Result<std::vector<bool>> nextFlags(const ModelGraph& network, const Json& changes) {
  if (!changes.isObject()) {
    return fail("invalidOption", "setTrainable: expects an object such as { dense1: false }, but got ", quote(changes));
  }
  for (const std::string& name : changes.keys()) {
    HG_TRY(positionOfLayer(network, name, "setTrainable"));
    if (changes[name].isBoolean()) continue;
    return fail("invalidOption", "setTrainable: ", name, " must be true or false, but got ", quote(changes[name]));
  }

  const std::vector<LayerNode>& layers = network.layers;
  std::vector<bool> flags;
  for (const LayerNode& layer : layers) flags.push_back(layer.trainable);
  for (int i = 0; i < sizeOf(layers); ++i) {
    const Json& change = changes[layers[i].name];
    for (int j = i; !change.isNull() && j < layers[i].end; ++j) setFlag(layers, j, change.boolean(), flags);
  }
  return flags;
}

}  // namespace

Result<Model> withTrainable(const Model& model, const Json& changes) {
  const std::vector<bool> flags = HG_TRY(nextFlags(model.network, changes));
  const Json spec = editLayers(model.network, [&](Json& layer, int position) {
    const bool learns = flags[position];
    if (!learns || !layer["trainable"].isNull()) layer.set("trainable", learns);
  });
  Model changed = model;
  changed.network = HG_TRY(parseModelGraph(spec));
  for (size_t i = 0; i < model.network.weights.size(); ++i) {
    // Empty moments under a late step's bias corrections would make the first updates several times too large.
    if (changed.network.weights[i].trainable && !model.network.weights[i].trainable) changed.state.step = 0;
  }
  return changed;
}

}  // namespace hg
