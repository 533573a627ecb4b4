// The operations that make a tensor, and the one that adds to the loss.
#include <algorithm>
#include <array>

#include "model/custom/call.h"
#include "model/custom/operations.h"
#include "model/layer_builder.h"
#include "model/noise.h"

namespace hg {
namespace {

/// With no dot in it, a name cannot clash with a weight of another layer.
bool isWordCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/// For a tensor that all examples share. If it has a value for each of their steps, each sequence takes the first few.
Value byPosition(Call& call, Value shared) {
  const Value each = repeatFirstStep(shared, call.result.lengths);
  call.result.perExample = call.result.crossesSteps = each != shared;
  return each;
}

Result<Value> declareWeight(Call& call) {
  const LayerBuilder* layer = call.scope->layer;
  if (layer == nullptr) return call.refuse("a loss has no weights; declare it in a layer");
  const std::string& name = call.traced->name;
  if (!std::ranges::all_of(name, isWordCharacter)) return call.place.mustBe("name", "letters, digits and _", name);
  const Shape shape = HG_TRY(call.shape(1));
  HG_TRY(call.checkSize(shape));
  if (std::ranges::count(call.scope->weights, name) > 0) {
    return call.refuse("the weight ", quote(name), " is declared twice; reuse the first, or give each its own name");
  }
  call.scope->weights.push_back(name);

  // As for a kernel [..., in, out]. Any other weight counts as its own fan.
  const bool isMatrix = shape.size() >= 2;
  const auto count = static_cast<double>(elementCount(shape));
  const double fanIn = isMatrix ? count / shape.back() : count;
  const double fanOut = isMatrix ? count / shape[shape.size() - 2] : count;
  std::optional<Initializer> given;
  if (const auto& option = call.traced->initializer) given = option->forFans(fanIn, fanOut);
  if (!isMatrix && given && given->draw == Initializer::Draw::orthogonal) {
    return call.refuse("an orthogonal weight has at least 2 axes, but got ", shape, "; use another initializer");
  }
  const Value weight = HG_TRY(isMatrix ? layer->matrix(name, shape, fanIn, fanOut, given)
                                       : layer->weight(name, shape, given.value_or(Initializer{})));
  return byPosition(call, reshape(weight, withLeading(1, shape)));
}

Result<Value> constantList(Call& call) {
  const std::vector<double>& values = call.traced->values;
  const Value position = iota(call.scope->graph(), {1, sizeOf(values)}, 1);
  Value list = constant(call.scope->graph(), static_cast<float>(values[0]), position.shape());
  for (int i = 1; i < sizeOf(values); ++i) list = select(equal(position, i), values[i], list);
  return list;
}

Result<Value> range(Call& call) {
  const int size = HG_TRY(call.size("size", call.traced->size, 1, call.result.lengths.data()));
  return byPosition(call, iota(call.scope->graph(), {1, size}, 1));
}

Result<Value> sizeOfAxis(Call& call) {
  const int axis = HG_TRY(call.axis());
  const int size = call.inputs[0].shape()[axis];
  const Value lengths = call.inputs[0].lengths[axis];
  call.result.known = size;
  call.result.perExample = call.result.crossesSteps = static_cast<bool>(lengths);
  return lengths ? lengths : constant(call.scope->graph(), static_cast<float>(size), {1});
}

/// Outside training a draw is its mean, so that predictions are the same each time.
Result<Value> draw(Call& call, bool isNormal) {
  const LayerBuilder* layer = call.scope->layer;
  if (layer == nullptr) return call.refuse("a loss draws no random numbers; draw them in a layer");
  const Shape shape = HG_TRY(call.shape(1));
  HG_TRY(call.checkSize(shape));
  call.result.perExample = true;
  const Shape batch = withLeading(call.scope->batch(), shape);
  if (!layer->training()) return constant(call.scope->graph(), isNormal ? 0.0F : 0.5F, batch);
  const Value uniform = layer->uniform(batch);
  return repeatFirstStep(isNormal ? normalFromUniform(uniform) : uniform, call.result.lengths);
}

Result<Value> addLoss(Call& call) {
  const LayerBuilder* layer = call.scope->layer;
  if (layer == nullptr) return call.refuse("a loss adds nothing to itself; return all of its terms");
  std::vector<int> axes;
  for (int axis = 1; axis <= call.inputs[0].rank(); ++axis) axes.push_back(axis);
  const Value mean = meanOfReal(call.inputs[0], axes, false);
  layer->addLoss(broadcast(mean, {call.scope->batch()}));
  return mean;
}

constexpr std::array kOperations{
    Operation{"weight", 0, 0, declareWeight, kNameAndStart | kShape},
    Operation{"constant", 0, 0, constantList, kValues},
    Operation{"range", 0, 0, range, kSize},
    Operation{"size", 1, 1, sizeOfAxis, kAxis},
    Operation{"randomNormal", 0, 0, [](Call& call) { return draw(call, true); }, kShape},
    Operation{"randomUniform", 0, 0, [](Call& call) { return draw(call, false); }, kShape},
    Operation{"addLoss", 1, 1, addLoss},
};

}  // namespace

std::span<const Operation> sourceOperations() { return kOperations; }

}  // namespace hg
