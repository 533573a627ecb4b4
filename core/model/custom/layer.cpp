#include "model/custom/layer.h"

#include <algorithm>

#include "graph/ops.h"
#include "model/custom/function.h"
#include "model/layer_builder.h"

namespace hg {
namespace {

constexpr int kMaxWeightNameBytes = 64;

/// With no dot in it, a name cannot clash with a weight of another layer.
bool isWordCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

}  // namespace

Result<Value> declareWeight(Call& call) {
  LayerBuilder* layer = call.scope->layer;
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
  if (hasInitializer) {
    InitializerOption option;
    HG_TRY(option.read(options.raw("initializer"), "initializer", {options.place(), "invalidSpec"}));
    given = option.forFans(fanIn, fanOut);
  }
  if (!isMatrix && given && given->draw == Initializer::Draw::orthogonal) {
    return options.refuse("an orthogonal weight has at least 2 axes, but got ", shape, "; use another initializer");
  }
  const Value weight = HG_TRY(isMatrix ? layer->matrix(name, shape, fanIn, fanOut, given)
                                       : layer->weight(name, shape, given.value_or(Initializer{})));
  return reshape(weight, withLeading(1, shape));
}

}  // namespace hg
