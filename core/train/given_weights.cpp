#include "train/given_weights.h"

#include <algorithm>

#include "train/tensors.h"

namespace hg {
namespace {

/// Whether a layer's output has features of its own, and not those of its input.
bool makesFeatures(const LayerNode& layer) {
  return layer.def->hasMatrices && layer.def->pytorch.features != FeatureOrder::kept;
}

/// Whether new features of a layer's inputs could lie between the old, as they do once a part is flattened or joined.
bool readsInterleaved(const ModelGraph& network, const LayerNode& reader) {
  std::vector<bool> isSeen(network.layers.size());
  for (std::vector<Edge> open = reader.inputs; !open.empty();) {
    const Edge edge = open.back();
    open.pop_back();
    if (edge.isInput || isSeen[edge.index]) continue;
    isSeen[edge.index] = true;
    const LayerNode& layer = network.layers[edge.index];
    const FeatureOrder order = layer.def->pytorch.features;
    if (order == FeatureOrder::reshaped || order == FeatureOrder::concatenated) return true;
    if (!makesFeatures(layer)) open.insert(open.end(), layer.inputs.begin(), layer.inputs.end());
  }
  return false;
}

/// Whether a tensor of this shape can be the start of a weight that has gained rows or columns. Where the columns are
/// not the layer's outputs they are several parts side by side, such as gates, and each part would have to move.
bool hasGrownFrom(const ModelGraph& network, const Weight& weight, const Shape& shape) {
  const int rank = sizeOf(shape);
  if (rank != sizeOf(weight.shape)) return false;
  const LayerNode& layer = *std::ranges::find(network.layers, weight.layer, &LayerSummary::name);
  const Shape& output = layer.output;
  // The rows of a matrix follow its input's features, and so does every axis of a norm's weights.
  const bool isMoved = layer.type != "embedding" && readsInterleaved(network, layer);
  for (int axis = 0; axis < rank; ++axis) {
    const int size = weight.shape[axis];
    const bool canGrow =
        (axis == rank - 2 && !isMoved) ||
        (axis == rank - 1 && !output.empty() && size == output.back() && (makesFeatures(layer) || !isMoved));
    if (shape[axis] > size || shape[axis] == 0 || (shape[axis] < size && !canGrow)) return false;
  }
  return true;
}

}  // namespace

void SetWeightsOptions::declare(Fields& f) {
  f.title("SetWeightsOptions", "Options of `setWeights`.");
  f.add("partial", partial)
      .help(
          "Passes over tensors that fit no weight, and puts a smaller one at the start of a weight that has grown, "
          "such as an embedding or a head.");
}

void WeightsReport::declare(Fields& f) {
  f.title("WeightsReport", "What `setWeights` did. Each of the model's weights is in one of the first three.");
  f.add("filled", filled).help("The weights that were replaced whole.");
  f.add("partlyFilled", partlyFilled)
      .help("The weights that have grown, with the shape of the part that was replaced.");
  f.add("kept", kept).help("The weights that did not change.");
  f.add("unused", unused).help("The tensors whose name or shape fits no weight.");
  f.requireAll();
}

Result<WeightsReport> matchWeights(const ModelGraph& network, const Json& tensors, SetWeightsOptions options) {
  if (!tensors.isObject()) {
    return fail("invalidWeights", "setWeights: expects an object of tensors by name, but got ", tensors.string());
  }
  WeightsReport report;
  std::vector<std::string> names;
  names.reserve(network.weights.size());
  for (const Weight& weight : network.weights) names.push_back(weight.name);
  report.kept = names;
  for (const std::string& name : tensors.keys()) {
    const auto weight = std::ranges::find(network.weights, name, &Weight::name);
    const bool isKnown = weight != network.weights.end();
    if (!isKnown && !options.partial) {
      return fail("invalidWeights", "setWeights: the model has no weight ", quote(name), "; ", suggest(name, names));
    }
    const Shape shape = HG_TRY(parseTensorInfo(tensors[name], name, "invalidWeights")).shape;
    const bool fits = isKnown && hasGrownFrom(network, *weight, shape);
    if (!options.partial && shape != weight->shape) {
      return fail("invalidWeights", name, ": expects shape ", weight->shape, " but got ", shape,
                  "; getWeights() shows each shape",
                  fits ? ", and { partial: true } fills a weight that has grown" : "");
    }
    if (!fits) {
      report.unused.push_back(name);
      continue;
    }
    std::erase(report.kept, name);
    if (shape == weight->shape) {
      report.filled.push_back(name);
    } else {
      report.partlyFilled.push_back({name, shape});
    }
  }
  if (!report.unused.empty() && report.kept == names) {
    return fail("invalidWeights", "setWeights: no tensor fits a weight, not even ", quote(report.unused[0]),
                "; getWeights() shows each name and shape");
  }
  return report;
}

}  // namespace hg
