#include "nn/forward.h"

#include <algorithm>

#include "nn/layers.h"

namespace hg {

Result<Value> Forward::apply(const Json& layers, Value x) {
  for (const Json& spec : layers.items()) x = HG_TRY(applyLayer(spec, x));
  return x;
}

Result<Value> Forward::applyLayer(const Json& spec, Value x) {
  const int number = sizeOf(names_) + 1;
  if (number > kMaxLayers) return fail("tooLarge", "spec: a model has at most ", kMaxLayers, " layers; use fewer");

  Layer layer{this, x.graph, Options(spec, cat("layer ", number), "invalidSpec")};
  Options& options = layer.options;
  const LayerType* type = HG_TRY(options.row("type", layerTypes()));
  options.setPlace(cat("layer ", number, " (", type->name, ")"));
  if (options.has("activation")) layer.activation = HG_TRY(options.row("activation", activations()));
  layer.name = options.text("name", kMaxNameBytes, cat(type->name, ++countOfType_[type->name]));
  if (const auto twin = std::ranges::find(names_, layer.name); twin != names_.end()) {
    return options.refuse("layer ", twin - names_.begin() + 1, " already has the name ", quote(layer.name),
                          "; give each layer a name of its own");
  }
  names_.push_back(layer.name);

  const Value y = HG_TRY(type->build(layer, x));
  widest_ = std::max(widest_, elementCount(exampleShape(y)));
  return layer.activation != nullptr ? layer.activation->apply(y) : y;
}

Result<Value> Layer::weight(std::string_view role, const Shape& shape, Initializer initializer) const {
  const Weight& added = forward->weights_.emplace_back(Weight{cat(name, ".", role), shape, initializer});
  forward->parameters_ += elementCount(shape);
  if (forward->parameters_ > kMaxParameters) {
    return fail("tooLarge", options.place(), ": its ", role, " of shape ", shape, " takes the model past the limit of ",
                kMaxParameters, " parameters; use smaller layers");
  }
  return graph->input({added.name, shape});
}

Initializer Layer::scaledInitializer(int fanIn, int fanOut) const {
  return activation != nullptr && activation->rectifies ? Initializer::he(fanIn) : Initializer::glorot(fanIn, fanOut);
}

Shape exampleShape(Value batch) {
  const Shape shape = batch.shape();
  return {shape.begin() + 1, shape.end()};
}

}  // namespace hg
