#include "model/layers/shared/joins.h"

#include <algorithm>

namespace hg::layers {
namespace {

/// The examples of x with leading axes of size 1, up to the rank of `other`.
Value raiseRank(Value x, Value other) {
  Shape shape = x.shape();
  shape.insert(shape.begin() + 1, std::max(other.rank() - x.rank(), 0), 1);
  return reshape(x, shape);
}

/// Gives y, the join of the inputs, their lengths. Each must be padded along y's steps, or be the same at every step.
Result<Value> joinLengths(LayerBuilder& layer, Value y) {
  for (const Flow& input : layer.inputs) layer.lengths = layer.commonLengths(layer.lengths, input.lengths);
  if (!layer.lengths) return y;
  for (const auto& [x, lengths] : layer.inputs) {
    const bool hasSteps = x.rank() == y.rank() && x.size(1) == y.size(1);
    if (lengths && !hasSteps) {
      return layer.refuse("would spread the steps of ", exampleShape(x), " over ", exampleShape(y),
                          "; give both the same steps, and as many axes");
    }
    if (!lengths && hasSteps && x.size(1) > 1) {
      return layer.refuse("joins a padded sequence to ", exampleShape(x), ", which has no lengths; give lengths for ",
                          "the input that it comes from too");
    }
  }
  return y;
}

Result<Value> combine(LayerBuilder& layer, const char* verb, Op op) {
  layer.isStreamable = true;
  Value y = layer.inputs[0].value;
  for (size_t i = 1; i < layer.inputs.size(); ++i) {
    const Value next = layer.inputs[i].value;
    const Value a = raiseRank(y, next);
    const Value b = raiseRank(next, y);
    for (int axis = 1; axis < a.rank(); ++axis) {
      if (a.size(axis) == b.size(axis) || a.size(axis) == 1 || b.size(axis) == 1) continue;
      return layer.refuse("cannot ", verb, " ", exampleShape(y), " and ", exampleShape(next),
                          "; counted from the last axis, make their sizes equal or 1");
    }
    y = binary(op, a, b);
    HG_TRY(layer.reserve("output", exampleShape(y)));
    layer.countFlops(y, 1);
  }
  return joinLengths(layer, y);
}

}  // namespace

Result<Value> addInputs(LayerBuilder& layer) { return combine(layer, "add", Op::add); }

Result<Value> multiplyInputs(LayerBuilder& layer) { return combine(layer, "multiply", Op::mul); }

Result<Value> concatInputs(LayerBuilder& layer) {
  const Value first = layer.inputs[0].value;
  layer.isStreamable = first.rank() > 2;
  std::vector<Value> parts;
  for (const auto& [part, lengths] : layer.inputs) {
    Shape shape = exampleShape(part);
    shape.back() = first.size(-1);
    if (shape != exampleShape(first)) {
      return layer.refuse("cannot concatenate ", exampleShape(first), " and ", exampleShape(part),
                          "; make them agree in every axis but the last");
    }
    if (lengths && part.rank() == 2) {
      return layer.refuse("would put the padding of ", exampleShape(part), " between real steps; give each step an ",
                          "axis of features, as in ", Shape{part.size(1), 1});
    }
    parts.push_back(part);
  }
  return joinLengths(layer, concat(parts, -1));
}

}  // namespace hg::layers
