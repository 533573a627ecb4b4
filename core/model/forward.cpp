#include "model/forward.h"

#include <algorithm>
#include <utility>

#include "graph/ops.h"
#include "model/layers.h"
#include "model/noise.h"

namespace hg {
namespace {

/// The time to make a matrix orthogonal grows faster than its size. This many take about a second.
constexpr int64_t kMaxOrthogonalSize = 1 << 20;

/// Reads the options that every layer takes, and gives the layer its row of the summary.
Result<> enter(Layer& layer, std::string_view type, const Layer* block) {
  Forward& forward = *layer.forward;
  Options& options = layer.options;
  if (options.raw("activation").string() == "softmax") {
    return options.refuse("softmax is not an activation here; leave it out, since crossEntropy and predict apply it");
  }
  if (options.has("activation")) layer.activation = HG_TRY(options.row("activation", activations()));
  const auto earlier = std::ranges::count(forward.layers, type, &LayerSummary::type);
  layer.name = options.text("name", kMaxNameBytes, cat(type, earlier + 1));
  const auto twin = std::ranges::find(forward.layers, layer.name, &LayerSummary::name);
  if (twin != forward.layers.end()) {
    return options.refuse("layer ", twin - forward.layers.begin() + 1, " already has the name ", quote(layer.name),
                          "; give each layer a name of its own");
  }

  LayerSummary row{.name = layer.name, .type = std::string(type), .trainable = options.flag("trainable", true)};
  if (block != nullptr) {
    row.depth = block->summary().depth + 1;
    row.trainable = row.trainable && block->summary().trainable;
  }
  if (row.depth > kMaxNesting) {
    return fail("tooLarge", options.place(), ": blocks nest at most ", kMaxNesting, " deep; put them in a row");
  }
  forward.layers.push_back(std::move(row));
  forward.result.layers.push_back({layer.name, {}});
  return {};
}

Result<Value> applyLayer(Forward& forward, const Json& spec, Value x, const Layer* block) {
  const int index = sizeOf(forward.layers);
  if (index == kMaxLayers) return fail("tooLarge", "spec: a model has at most ", kMaxLayers, " layers; use fewer");
  Layer layer{&forward, x.graph, Options(spec, cat("layer ", index + 1), "invalidSpec"), index};
  const LayerType* type = HG_TRY(layer.options.row("type", layerTypes()));
  layer.options.setPlace(cat("layer ", index + 1, " (", type->name, ")"));
  HG_TRY(enter(layer, type->name, block));

  Value y = HG_TRY(type->build(layer, x));
  HG_TRY(layer.reserve("output", exampleShape(y)));
  if (layer.activation != nullptr) {
    y = layer.activation->apply(y);
    layer.countFlops(y, 1);
  }
  layer.summary().output = exampleShape(y);
  forward.result.layers[index].value = y;
  return y;
}

}  // namespace

Forward::Forward(Value x, const Pass& given) : input(x), pass(given), widest(elementCount(exampleShape(x))) {}

Result<Value> Forward::apply(const Json& specs, Value x, const Layer* block) {
  for (const Json& spec : specs.items()) x = HG_TRY(applyLayer(*this, spec, x, block));
  return x;
}

Result<Value> Layer::state(std::string_view role, const Shape& shape, Initializer initializer) const {
  const std::string fullName = cat(name, ".", role);
  if (std::ranges::count(forward->weights, fullName, &Weight::name) > 0) {
    return options.refuse("another weight already has the name ", quote(fullName), "; rename the layer");
  }
  forward->weights.push_back({fullName, shape, initializer, name, false});
  summary().parameters += elementCount(shape);
  forward->parameters += elementCount(shape);
  if (forward->parameters > kMaxParameters) {
    return fail("tooLarge", options.place(), ": its ", role, " of shape ", shape, " takes the model past the limit of ",
                kMaxParameters, " parameters; use smaller layers");
  }
  return graph->input({fullName, shape});
}

Result<Value> Layer::weight(std::string_view role, const Shape& shape, Initializer initializer) const {
  const Value value = HG_TRY(state(role, shape, initializer));
  forward->weights.back().trainable = summary().trainable;
  return value;
}

void Layer::update(std::string_view role, Value next) const {
  forward->result.updates.push_back({cat(name, ".", role), next});
}

void Layer::readMatrixOptions() {
  options.has("initializer");
  l1 = options.number("l1", Range::nonNegative(), 0);
  l2 = options.number("l2", Range::nonNegative(), 0);
}

Result<Value> Layer::matrix(std::string_view role, const Shape& shape, double fanIn, double fanOut,
                            std::optional<Initializer> usual) {
  Initializer initializer = usual.value_or(scaledInitializer(fanIn, fanOut));
  if (options.has("initializer")) {
    initializer = HG_TRY(Initializer::parse(options.raw("initializer"), options.place(), fanIn, fanOut));
  }
  if (initializer.draw == Initializer::Draw::orthogonal && elementCount(shape) > kMaxOrthogonalSize) {
    return fail("tooLarge", options.place(), ": an orthogonal ", role, " has at most ", kMaxOrthogonalSize,
                " values, but got ", shape, "; use another initializer");
  }
  const Value w = HG_TRY(weight(role, shape, initializer));
  if (learns()) {
    Value& penalty = forward->result.penalty;
    const auto add = [&](Value term) { penalty = penalty ? penalty + term : term; };
    if (l1 > 0) add(sumAll(abs(w)) * l1);
    if (l2 > 0) add(sumAll(w * w) * l2);
  }
  return w;
}

Initializer Layer::scaledInitializer(double fanIn, double fanOut) const {
  return activation != nullptr && activation->rectifies ? Initializer::he(fanIn) : Initializer::glorot(fanIn, fanOut);
}

Result<> Layer::reserve(std::string_view what, const Shape& example) const {
  if (elementCount(example) > kMaxExampleSize) {
    return fail("tooLarge", options.place(), ": its ", what, " of shape ", example, " would be past the limit of ",
                kMaxExampleSize, " values for one example; use a smaller layer or smaller examples");
  }
  forward->widest = std::max(forward->widest, elementCount(example));
  return {};
}

void Layer::countFlops(Value x, int64_t each) const {
  // An oversized value is refused once the layer is built, and must not overflow the count before then.
  summary().flops += std::min<int64_t>(elementCount(exampleShape(x)), kMaxExampleSize) * each;
}

Value Layer::uniform(const Shape& shape) const {
  require(static_cast<bool>(forward->pass.keys), "a random layer is trained with keys");
  return uniformNoise(forward->pass.keys, forward->streams++, shape);
}

Shape exampleShape(Value batch) {
  const Shape shape = batch.shape();
  return {shape.begin() + 1, shape.end()};
}

Shape batchShape(Value batch, Shape example) {
  example.insert(example.begin(), batch.size(0));
  return example;
}

}  // namespace hg
