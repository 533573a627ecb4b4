#include "model/wiring.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "model/spec.h"

namespace hg {
namespace {

/// Positions of layers that follow one another.
using Chain = std::vector<int>;

/// What is known of a layer beside its node, until it is wired.
struct Unwired {
  LayerOptions options;
  std::vector<Chain> branches = {};
  bool isBuilt = false;
};

class Wiring {
 public:
  explicit Wiring(ModelGraph& model) : model_(&model) {}

  /// Adds a node for each layer of a list, and for those inside them.
  Result<Chain> read(const Json& list, int depth, bool isTrainable) {
    Chain chain;
    for (const Json& json : list.items()) chain.push_back(HG_TRY(readLayer(json, depth, isTrainable)));
    return chain;
  }

  /// Gives each layer of a chain its inputs, and gives the chain's end. Where a model has several inputs, nothing comes
  /// before its first layer.
  Result<std::optional<Edge>> connect(const Chain& chain, std::optional<Edge> previous) {
    for (const int position : chain) {
      HG_TRY(connectLayer(position, previous));
      previous = Edge{position};
    }
    return previous;
  }

 private:
  LayerNode& node(int position) const { return model_->layers[position]; }
  Place place(int position) const { return placeOfLayer(*model_, position); }

  /// The number of layers if there is none of that name.
  int positionOf(std::string_view name) const {
    return static_cast<int>(std::ranges::find(model_->layers, name, &LayerNode::name) - model_->layers.begin());
  }

  Result<int> readLayer(const Json& json, int depth, bool isTrainable) {
    const int position = sizeOf(model_->layers);
    if (position == kMaxLayers) return fail("tooLarge", "spec: a model has at most ", kMaxLayers, " layers; use fewer");
    const Place at{cat("layer ", position + 1), "invalidSpec"};
    if (json["activation"].string() == "softmax") {
      return fail(at.code, at.text, " (", json["type"].string().substr(0, kMaxNameBytes),
                  "): softmax is not an activation here; leave it out, since crossEntropy and predict apply it");
    }
    const LayerSpec spec = HG_TRY(readAs<LayerSpec>(json, at));
    const LayerOptions& options = spec.options;
    const auto earlier = std::ranges::count(model_->layers, spec.type.name, &LayerNode::type);
    isTrainable = isTrainable && options.trainable.value_or(true);

    LayerNode& added = model_->layers.emplace_back();
    added.name = options.name.empty() ? cat(spec.type.name, earlier + 1) : options.name;
    added.type = spec.type.name;
    added.depth = depth;
    added.trainable = isTrainable;
    added.def = spec.type.def;
    added.layer = spec.layer;
    added.activation = options.activation ? &activations()[*options.activation] : nullptr;
    added.matrices = spec.matrices;
    added.from = options.from.items;
    added.owner = position;
    unwired_.push_back({options});
    HG_TRY(checkName(position));
    if (depth > kMaxNesting) {
      return fail("tooLarge", place(position).text, ": blocks nest at most ", kMaxNesting, " deep; put them in a row");
    }

    for (const std::string_view key : spec.type.def->branches) {
      if (key.empty()) continue;
      for (const Json* branch : branchesIn(json[key])) {
        Chain chain = HG_TRY(read(*branch, depth + 1, isTrainable));
        unwired_[position].branches.push_back(std::move(chain));
      }
    }
    node(position).end = sizeOf(model_->layers);
    return position;
  }

  Result<> checkName(int position) const {
    const std::string& name = node(position).name;
    const int twin = positionOf(name);
    if (twin == position && std::ranges::count(model_->inputs, name, &ModelInput::name) == 0) return {};
    return place(position).refuse(twin == position ? "an input" : cat("layer ", twin + 1), " already has the name ",
                                  quote(name), "; give each layer a name of its own");
  }

  /// What a name in the option `key` of the layer at `position` stands for.
  Result<Edge> resolve(int position, std::string_view key, const std::string& name) const {
    const int named = positionOf(name);
    if (named < position && unwired_[named].isBuilt) return Edge{named};
    std::vector<std::string> known;
    for (const ModelInput& input : model_->inputs) {
      known.emplace_back(input.name.empty() ? kPlainInput : input.name);
      if (known.back() == name) return Edge{sizeOf(known) - 1, true};
    }
    for (const int built : model_->order) known.push_back(node(built).name);
    const std::string problem = cat(key, " names ", quote(name), ", which is ");
    if (named == sizeOf(model_->layers)) {
      return place(position).refuse(problem, "neither an input nor a layer; ", suggest(name, known));
    }
    if (named > position) return place(position).refuse(problem, "a later layer; put that layer before this one");
    return place(position).refuse(problem, named == position ? "this layer itself" : "a block around this layer",
                                  "; name one that ends before it");
  }

  Result<Edge> expectEdge(int position, std::optional<Edge> edge) const {
    if (edge) return *edge;
    return place(position).refuse("nothing comes before it, and the model has several inputs; say which it reads, as ",
                                  "in from: ", quote(model_->inputs[0].name));
  }

  Result<> connectLayer(int position, std::optional<Edge> previous) {
    LayerNode& layer = node(position);
    const int count = std::max(sizeOf(layer.from), 1);
    const int least = layer.def->minInputs;
    const int most = layer.def->maxInputs;
    if (count > most && most == 1) {
      return place(position).refuse("reads one value, but from names ", count,
                                    "; join them first, with a concat, add or multiply layer");
    }
    if (count < least || count > most) {
      return place(position).refuse("reads ", least, " to ", most, " values, but got ", count,
                                    R"(; name them, as in from: ["a", "b"])");
    }
    HG_TRY(share(position));
    for (const std::string& name : layer.from) layer.inputs.push_back(HG_TRY(resolve(position, "from", name)));
    if (!layer.inputs.empty()) previous = layer.inputs[0];

    const std::vector<Chain>& branches = unwired_[position].branches;
    if (!branches.empty()) layer.inputs.clear();
    for (const Chain& branch : branches) {
      layer.inputs.push_back(HG_TRY(expectEdge(position, HG_TRY(connect(branch, previous)))));
    }
    if (layer.inputs.empty()) layer.inputs.push_back(HG_TRY(expectEdge(position, previous)));
    unwired_[position].isBuilt = true;
    model_->order.push_back(position);
    return {};
  }

  /// Follows a layer's `shares`. A block shares layer by layer.
  Result<> share(int position) {
    const std::string& name = unwired_[position].options.shares;
    if (name.empty()) return {};
    const auto [other, isInput] = HG_TRY(resolve(position, "shares", name));
    if (isInput) return place(position).refuse("shares names the input ", quote(name), "; name a layer with weights");
    const int size = node(position).end - position;
    for (int i = 0; i < size; ++i) {
      const LayerNode& twin = node(other + i);
      if (twin.type != node(position + i).type || twin.end - other != node(position + i).end - position) {
        return place(position + i)
            .refuse("cannot share the weights of ", quote(twin.name), " (", twin.type,
                    "); give both the same type, and blocks the same layers inside");
      }
      HG_TRY(adopt(position + i, twin.owner));
    }
    return {};
  }

  /// What concerns the weights themselves is their owner's to say. Others may only repeat it.
  Result<> adopt(int position, int owner) {
    LayerNode& layer = node(position);
    const LayerNode& first = node(owner);
    const MatrixOptions& own = layer.matrices;
    const char* option = nullptr;
    if (own.initializer && own.initializer != first.matrices.initializer) option = "initializer";
    if (own.l1 > 0 && own.l1 != first.matrices.l1) option = "l1";
    if (own.l2 > 0 && own.l2 != first.matrices.l2) option = "l2";
    const bool saysTrainable = !layer.trainable || unwired_[position].options.trainable;
    if (saysTrainable && layer.trainable != first.trainable) option = "trainable";
    if (option != nullptr) {
      return place(position).refuse("shares the weights of ", quote(first.name), ", but differs from it in ", option,
                                    "; set that on ", quote(first.name), ", where it holds for both");
    }
    layer.owner = owner;
    layer.trainable = first.trainable;
    return {};
  }

  ModelGraph* model_;
  std::vector<Unwired> unwired_;
};

}  // namespace

Result<int> wireLayers(ModelGraph& model, const Json& list) {
  Wiring wiring(model);
  const Chain top = HG_TRY(wiring.read(list, 0, true));
  HG_TRY(wiring.connect(top, model.inputs.size() == 1 ? std::optional(Edge{0, true}) : std::nullopt));
  return top.back();
}

Place placeOfLayer(const ModelGraph& model, int position) {
  return {cat("layer ", position + 1, " (", model.layers[position].type, ")"), "invalidSpec"};
}

bool isRead(const ModelGraph& model, Edge edge) {
  return std::ranges::any_of(model.order, [&](int i) { return std::ranges::contains(model.layers[i].inputs, edge); });
}

}  // namespace hg
