#include "formats/pytorch/weight_order.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "formats/transpose.h"
#include "model/layers/parallel.h"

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

FeatureOrder featureOrderOf(const LayerNode& layer) {
  const auto* block = layer.as<layers::Parallel>();
  return block != nullptr && block->join == layers::Parallel::Join::product ? FeatureOrder::kept
                                                                            : layer.def->pytorch.features;
}

/// Follows the order of the features from the model's inputs through its layers.
struct FeatureTracer {
  const ModelGraph* model;
  const ByName<bool>* overrides;
  /// One for each of the model's weights.
  std::vector<Use> uses;
  std::vector<Run> runs = {};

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
    const auto entry = std::ranges::find(*overrides, layer.name, &ByName<bool>::value_type::first);
    const std::optional<bool> given = entry == overrides->end() ? std::nullopt : std::optional(entry->second);
    TorchValue y = fresh(layer.output);
    if (layer.output.size() == 1) {
      if (given.value_or(x.isChannelsFirst)) HG_TRY(markAsMaps(y.features, x.shape, layer.name));
    } else if (x.shape.size() == 1 && given == true) {
      HG_TRY(markAsMaps(x.features, layer.output, layer.name));
      y.isChannelsFirst = true;
    } else if (x.shape.size() == 1 && !given) {
      y.unflattened = x.features;
      y.reshapedBy = layer.name;
    }
    return y;
  }

  /// A sum, a product or a concatenation.
  Result<TorchValue> join(const LayerNode& layer, const std::vector<TorchValue>& parts, bool concatenates) {
    TorchValue y{layer.output, {}};
    for (const TorchValue& part : parts) {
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

  /// Notes that one axis of a weight meets these features. A shared weight must meet them in one order.
  Result<> meet(Features& met, const Features& features, const std::string& layer) {
    if (!met.empty()) return merge(met, features, layer);
    met = features;
    return {};
  }

  Result<TorchValue> apply(const LayerNode& layer, const std::vector<TorchValue>& inputs) {
    const FeatureOrder order = featureOrderOf(layer);
    const TorchValue& x = inputs[0];
    if (order == FeatureOrder::reshaped) return reshape(layer, x);
    if (order != FeatureOrder::fixed && inputs.size() > 1)
      return join(layer, inputs, order == FeatureOrder::concatenated);

    const int leastAxes = layer.def->pytorch.channelsFirstFrom;
    const bool isSpatial = leastAxes > 0 && sizeOf(x.shape) >= leastAxes;
    if (isSpatial && !x.unflattened.empty()) HG_TRY(markAsMaps(x.unflattened, x.shape, x.reshapedBy));
    const std::vector<LayerWeight> weights = weightsOf(*model, layer);
    if (order == FeatureOrder::kept && !isSpatial && weights.empty()) return x;

    TorchValue y = fresh(layer.output, isSpatial || (layer.def == &layers::kCustom && x.isChannelsFirst));
    if (order == FeatureOrder::fixed) {
      for (const TorchValue& input : inputs) pin(input.features, layer.name);
      pin(y.features, layer.name);
      return y;
    }
    if (order == FeatureOrder::kept) y.features = x.features;
    for (const LayerWeight& weight : weights) {
      Use& use = uses[weight.position];
      HG_TRY(meet(use.columns, y.features, layer.name));
      const bool isMatrix = model->weights[weight.position].shape.size() == 2;
      if (order == FeatureOrder::projected && isMatrix) HG_TRY(meet(use.rows, x.features, layer.name));
    }
    return y;
  }

  Result<> trace() {
    std::vector<TorchValue> given;
    for (const ModelInput& input : model->inputs) given.push_back(fresh(input.shape, input.shape.size() > 2));
    std::vector<TorchValue> made(model->layers.size());
    for (const int position : model->order) {
      std::vector<TorchValue> inputs;
      for (const auto [index, isInput] : model->layers[position].inputs)
        inputs.push_back((isInput ? given : made)[index]);
      made[position] = HG_TRY(apply(model->layers[position], inputs));
    }
    return {};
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

Result<> checkOverrides(const ModelGraph& model, const ByName<bool>& channelsFirst) {
  std::vector<std::string> names;
  for (const LayerNode& layer : model.layers) {
    if (layer.def->pytorch.features == FeatureOrder::reshaped) names.push_back(layer.name);
  }
  for (const auto& [name, isFirst] : channelsFirst) {
    if (std::ranges::contains(names, name)) continue;
    return fail("invalidOption", "importPyTorch: channelsFirst: the model has no flatten or reshape layer ",
                quote(name), "; ", suggest(name, names));
  }
  return {};
}

}  // namespace

std::vector<LayerWeight> weightsOf(const ModelGraph& model, const LayerNode& layer) {
  const std::string& owner = model.layers[layer.owner].name;
  const std::span<const TorchTensor> table = layer.def->pytorch.tensors;
  std::vector<LayerWeight> weights;
  for (int position = 0; position < sizeOf(model.weights); ++position) {
    if (model.weights[position].layer != owner) continue;
    const std::string_view role = std::string_view(model.weights[position].name).substr(owner.size() + 1);
    const auto entry = std::ranges::find(table, role, &TorchTensor::role);
    LayerWeight weight{entry == table.end() ? TorchTensor{role, role} : *entry, position};
    if (!weight.packedIn.empty()) {
      weight.part = static_cast<int>(std::ranges::count(table.begin(), entry, weight.packedIn, &TorchTensor::packedIn));
      weight.parts = static_cast<int>(std::ranges::count(table, weight.packedIn, &TorchTensor::packedIn));
    }
    weights.push_back(weight);
  }
  return weights;
}

Result<std::vector<WeightOrder>> findOrders(const ModelGraph& model, const ByName<bool>& channelsFirst) {
  HG_TRY(checkOverrides(model, channelsFirst));
  FeatureTracer tracer{&model, &channelsFirst, std::vector<Use>(model.weights.size())};
  HG_TRY(tracer.trace());
  for (int id = 0; id < sizeOf(tracer.runs); ++id) {
    const Run& run = tracer.run(id);
    if (run.channels > 1 && !run.obstacle.empty()) {
      return irreconcilable(run.cause, "layer ", quote(run.obstacle), " cannot be given another order");
    }
  }
  std::vector<WeightOrder> orders(model.weights.size());
  for (const LayerNode& layer : model.layers) {
    for (const LayerWeight& weight : weightsOf(model, layer)) {
      const int rank = sizeOf(model.weights[weight.position].shape);
      const auto& [rows, columns] = tracer.uses[weight.position];
      orders[weight.position] = {weight.isTransposed ? outputsFirst(rank) : firstAxes(rank), tracer.positionsOf(rows),
                                 tracer.positionsOf(columns)};
    }
  }
  return orders;
}

}  // namespace hg::pytorch
