#include "formats/pytorch/layout.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "base/options.h"
#include "formats/transpose.h"

namespace hg::pytorch {
namespace {

/// A stretch of a last axis. It is shared by every layer that keeps its features in place.
struct Run {
  int size = 0;
  /// The run that this one has been merged into, or its own position.
  int leader = 0;
  /// Above 1 if the features are the cells of maps with this many channels, which PyTorch has channels first.
  int channels = 1;
  /// The layer that made it so.
  std::string cause = {};
  /// A layer that uses the features, and whose weights cannot be reordered.
  std::string obstacle = {};
};

/// The runs of a last axis: several after a concatenation.
using Features = std::vector<int>;

struct TorchValue {
  Shape shape;
  Features features;
  /// Whether PyTorch would hold these values with channels first.
  bool isChannelsFirst = false;
  /// The features that a reshape has just made into maps, and that layer. The next layer tells how PyTorch did it.
  Features unflattened = {};
  std::string reshapedBy = {};
};

struct Use {
  Features rows;
  Features columns;
};

template <class... Parts>
std::unexpected<Error> irreconcilable(const std::string& cause, const Parts&... parts) {
  return fail("invalidOption", "importPyTorch: PyTorch orders the features at layer ", quote(cause),
              " with channels first, but ", parts..., "; if its model has channels last there, give channelsFirst: { ",
              quote(cause), ": false }");
}

bool takesChannelsFirst(std::string_view type, const Shape& shape) {
  if (type.ends_with("1d") || type.ends_with("2d")) return true;
  return (type == "batchNorm" && shape.size() > 1) || (type.starts_with("global") && shape.size() > 2);
}

struct Tracer {
  const ModelGraph* network;
  const Json* overrides;
  std::vector<Layout> layouts;
  std::vector<Use> uses;
  std::vector<Run> runs = {};
  int next = 0;

  Run& run(int id) {
    while (runs[id].leader != id) id = runs[id].leader;
    return runs[id];
  }

  TorchValue fresh(const Shape& shape, bool isChannelsFirst = false) {
    runs.push_back({shape.back(), sizeOf(runs)});
    return {shape, {sizeOf(runs) - 1}, isChannelsFirst};
  }

  /// Notes that these features are, in PyTorch, channels-first maps of this shape.
  Result<> markAsMaps(const Features& features, const Shape& maps, const std::string& layer) {
    if (maps.back() == 1 || maps.back() == elementCount(maps)) return {};
    Run& first = run(features[0]);
    if (features.size() > 1 || (first.channels > 1 && first.channels != maps.back())) {
      return irreconcilable(layer, "they are joined or reshaped from features in another order");
    }
    first.channels = maps.back();
    first.cause = layer;
    return {};
  }

  /// For a sum or a product, whose two sides must have one order.
  Result<> merge(const Features& a, const Features& b, const std::string& layer) {
    const bool match = std::ranges::equal(a, b, [&](int i, int j) { return run(i).size == run(j).size; });
    if (!match) {
      pin(a, layer);
      pin(b, layer);
      return {};
    }
    for (size_t i = 0; i < a.size(); ++i) {
      Run& kept = run(a[i]);
      Run& other = run(b[i]);
      if (other.channels > 1) HG_TRY(markAsMaps({a[i]}, {other.size / other.channels, other.channels}, other.cause));
      if (kept.obstacle.empty()) kept.obstacle = other.obstacle;
      other.leader = kept.leader;
    }
    return {};
  }

  void pin(const Features& features, const std::string& layer) {
    for (const int id : features) run(id).obstacle = layer;
  }

  Result<TorchValue> reshape(const LayerSummary& layer, TorchValue x) {
    if (x.shape == layer.output) return x;
    const Json& given = (*overrides)[layer.name];
    TorchValue y = fresh(layer.output);
    if (layer.output.size() == 1) {
      if (given.isBoolean() ? given.boolean() : x.isChannelsFirst) HG_TRY(markAsMaps(y.features, x.shape, layer.name));
    } else if (x.shape.size() == 1 && given.boolean()) {
      HG_TRY(markAsMaps(x.features, layer.output, layer.name));
      y.isChannelsFirst = true;
    } else if (x.shape.size() == 1 && !given.isBoolean()) {
      y.unflattened = x.features;
      y.reshapedBy = layer.name;
    }
    return y;
  }

  Result<TorchValue> block(const LayerSummary& layer, const Json& spec, const TorchValue& x) {
    const bool isResidual = layer.type == "residual";
    const bool concatenates = !isResidual && spec["join"].string() != "product";
    const Json branches = isResidual ? Json(std::vector{spec["layers"], spec["shortcut"]}) : spec["branches"];
    TorchValue y{layer.output, {}};
    for (const Json& branch : branches.items()) {
      const TorchValue part = HG_TRY(apply(branch, x));
      y.isChannelsFirst = y.isChannelsFirst || part.isChannelsFirst;
      if (!concatenates && part.shape.back() != layer.output.back()) continue;  // One value, broadcast.
      if (concatenates || y.features.empty()) {
        y.features.insert(y.features.end(), part.features.begin(), part.features.end());
      } else {
        HG_TRY(merge(y.features, part.features, layer.name));
      }
    }
    return y;
  }

  /// Any layer but a block or a reshape.
  Result<TorchValue> plain(const LayerSummary& layer, const Json& spec, TorchValue x) {
    const std::string& type = layer.type;
    const bool isSpatial = takesChannelsFirst(type, x.shape);
    if (isSpatial && !x.unflattened.empty()) HG_TRY(markAsMaps(x.unflattened, x.shape, x.reshapedBy));
    const bool isPerFeature = type.ends_with("Norm") || type == "positionEmbedding";
    if (!isSpatial && layer.parameters == 0 && type != "custom" && x.shape == layer.output) return x;

    TorchValue y = fresh(layer.output, isSpatial || (type == "custom" && x.isChannelsFirst));
    if (isPerFeature) y.features = x.features;
    if (!isPerFeature && type != "dense") {
      pin(x.features, layer.name);
      pin(y.features, layer.name);
    }
    // Tables and users' own weights are as they are in PyTorch. Every other matrix has its outputs first there.
    const bool keepsAxes = type == "embedding" || type == "positionEmbedding" || type == "custom";
    for (size_t i = 0; i < layouts.size(); ++i) {
      const Weight& weight = network->weights[i];
      if (weight.layer != layer.name) continue;
      const int rank = sizeOf(weight.shape);
      for (int axis = 0; axis < rank; ++axis) layouts[i].axes.push_back(axis);
      if (rank > 1 && !keepsAxes) layouts[i].axes = outputsFirst(rank);
      layouts[i].isReversed = spec["reverse"].boolean();
      if (isPerFeature || type == "dense") uses[i].columns = y.features;
      if (type == "dense" && rank == 2) uses[i].rows = x.features;
    }
    return y;
  }

  Result<TorchValue> apply(const Json& specs, TorchValue x) {
    for (const Json& spec : specs.items()) {
      const LayerSummary& layer = network->layers[next++];
      if (layer.type == "residual" || layer.type == "parallel") {
        x = HG_TRY(block(layer, spec, x));
      } else {
        x = HG_TRY(layer.type == "flatten" || layer.type == "reshape" ? reshape(layer, x) : plain(layer, spec, x));
      }
    }
    return x;
  }

  /// PyTorch's position of each feature, or nothing if none moves.
  std::vector<int> positionsOf(const Features& features) {
    std::vector<int> positions;
    if (std::ranges::all_of(features, [&](int id) { return run(id).channels == 1; })) return positions;
    for (const int id : features) {
      const int start = sizeOf(positions);
      const int size = run(id).size;
      const int channels = run(id).channels;
      for (int i = 0; i < size; ++i) positions.push_back(start + ((i % channels) * (size / channels)) + (i / channels));
    }
    return positions;
  }
};

Result<> checkOverrides(const ModelGraph& network, const Json& channelsFirst) {
  if (channelsFirst.isNull()) return {};
  Options options(channelsFirst, "importPyTorch: channelsFirst", "invalidOption");
  for (const LayerSummary& layer : network.layers) {
    if (layer.type == "flatten" || layer.type == "reshape") options.flag(layer.name, false);
  }
  return options.finish();
}

}  // namespace

Result<std::vector<Layout>> findLayouts(const ModelGraph& network, const Json& channelsFirst) {
  HG_TRY(checkOverrides(network, channelsFirst));
  const size_t count = network.weights.size();
  Tracer tracer{&network, &channelsFirst, std::vector<Layout>(count), std::vector<Use>(count)};
  const bool isImage = network.inputs[0].shape.size() > 2;
  HG_TRY(tracer.apply(network.spec["layers"], tracer.fresh(network.inputs[0].shape, isImage)));
  for (int id = 0; id < sizeOf(tracer.runs); ++id) {
    const Run& run = tracer.run(id);
    if (run.channels > 1 && !run.obstacle.empty()) {
      return irreconcilable(run.cause, "layer ", quote(run.obstacle), " cannot be given another order");
    }
  }
  for (size_t i = 0; i < count; ++i) {
    tracer.layouts[i].rows = tracer.positionsOf(tracer.uses[i].rows);
    tracer.layouts[i].columns = tracer.positionsOf(tracer.uses[i].columns);
  }
  return std::move(tracer.layouts);
}

}  // namespace hg::pytorch
