#include "model/custom/layer.h"

#include <algorithm>

#include "graph/ops.h"
#include "model/custom/function.h"
#include "model/forward.h"

namespace hg {
namespace {

constexpr int kMaxWeightNameBytes = 64;
/// Bounds the time to compile.
constexpr int kMaxOperationsInModel = 4 * kMaxOperations;

/// With no dot in it, a name cannot clash with a weight of another layer.
bool isWordCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

}  // namespace

Result<Value> declareWeight(Call& call) {
  Layer* layer = call.scope->layer;
  Options& options = call.options;
  if (layer == nullptr) return options.refuse("a loss has no weights; declare it in a layer");
  const std::string name = options.text("name", kMaxWeightNameBytes, "");
  if (name.empty() || !std::ranges::all_of(name, isWordCharacter)) options.expect("name", "letters, digits and _");
  const Shape shape = HG_TRY(call.shape(1));
  const bool hasInitializer = options.has("initializer");
  HG_TRY(options.finish());
  HG_TRY(call.checkSize(shape));
  if (std::ranges::count(call.scope->weights, name) > 0) {
    return options.refuse("the weight ", quote(name), " is declared twice; reuse the first, or give each its own name");
  }
  call.scope->weights.push_back(name);

  // As for a kernel [..., in, out]. Any other weight counts as its own fan.
  const bool isMatrix = shape.size() >= 2;
  const auto count = static_cast<double>(elementCount(shape));
  const double fanIn = isMatrix ? count / shape.back() : count;
  const double fanOut = isMatrix ? count / shape[shape.size() - 2] : count;
  std::optional<Initializer> given;
  if (hasInitializer) given = HG_TRY(Initializer::parse(options.raw("initializer"), options.place(), fanIn, fanOut));
  if (!isMatrix && given && given->draw == Initializer::Draw::orthogonal) {
    return options.refuse("an orthogonal weight has at least 2 axes, but got ", shape, "; use another initializer");
  }
  const Value weight = HG_TRY(isMatrix ? layer->matrix(name, shape, fanIn, fanOut, given)
                                       : layer->weight(name, shape, given.value_or(Initializer{})));
  return reshape(weight, withLeading(1, shape));
}

Result<Value> customLayer(Layer& layer, Value x) {
  const Json& function = layer.options.raw("function");
  layer.readMatrixOptions();
  HG_TRY(layer.options.finish());
  const Applied applied = HG_TRY(applyFunction(function, layer.options.place(), {x.graph, &layer, {"x"}, {{x, true}}}));
  layer.forward->traced += sizeOf(function["operations"].items());
  if (layer.forward->traced > kMaxOperationsInModel) {
    return fail("tooLarge", layer.options.place(), ": it takes the model's custom layers past the limit of ",
                kMaxOperationsInModel, " operations in all; use fewer, or built-in layers");
  }
  HG_TRY(layer.reserve("widest tensor", {static_cast<int>(applied.widest)}));
  layer.summary().flops += 2 * applied.multiplyAdds;
  const Value y = applied.result;
  if (y.rank() - 1 > kMaxExampleRank) {
    return layer.options.refuse("its result ", exampleShape(y), " has more than ", kMaxExampleRank,
                                " axes; reshape it");
  }
  return y.rank() > 1 ? y : reshape(y, {y.size(0), 1});
}

}  // namespace hg
