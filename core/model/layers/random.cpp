// Dropout and augmentation. Outside training, each gives its input unchanged.
#include <algorithm>

#include "graph/ops.h"
#include "model/layers/families.h"
#include "model/layers/spatial.h"
#include "model/noise.h"

namespace hg::layers {
namespace {

/// A shift reads every cell that it could take, so its cost grows with its reach.
constexpr int kMaxShift = 64;
constexpr Range kAmount{0, 1e6};

/// A draw for each example, which broadcasts against x.
Value uniformForEach(const Layer& layer, Value x) { return layer.uniform(batchShape(x, Shape(x.rank() - 1, 1))); }

/// Picks one tap of a window for each example. Unlike a gather, this has a gradient that costs as little as it does.
Value shiftAlong(const Layer& layer, Value x, int axis, int reach) {
  const int taps = (2 * reach) + 1;
  const Value shifted = unfold(x, {{.axis = axis, .positions = x.size(axis), .taps = taps, .offset = -reach}});
  // With 16 bits of the draw, the product is exact.
  const Value chosen = floor(floor(uniformForEach(layer, shifted) * 0x1p16) * (taps * 0x1p-16));
  return reduceSum(select(equal(iota(*x.graph, shifted.shape(), -1), chosen), shifted, 0), {-1});
}

Value flipAlong(const Layer& layer, Value x, int axis) {
  std::vector<Stride> strides(x.rank());
  strides[axis] = {.start = x.size(axis) - 1, .step = -1};
  return select(less(uniformForEach(layer, x), 0.5), slice(x, x.shape(), strides), x);
}

}  // namespace

Result<Value> dropout(Layer& layer, Value x) {
  const double rate = layer.options.number("rate", Range::fraction());
  HG_TRY(layer.options.finish());
  if (!layer.training() || rate == 0) return x;
  return select(less(layer.uniform(x.shape()), rate), 0, x * (1 / (1 - rate)));
}

Result<Value> randomShift(Layer& layer, Value x) {
  const int axes = std::clamp(x.rank() - 2, 1, 2);
  const std::vector<int> reach = readPerAxis(layer.options, "max", axes, 0, kMaxShift);
  HG_TRY(expectSpatial(layer, x, axes));
  HG_TRY(layer.options.finish());
  for (int axis = 0; axis < axes; ++axis) {
    if (reach[axis] >= x.size(axis + 1)) {
      return layer.options.refuse("a shift of ", reach[axis], " could empty axis ", axis, " of ", exampleShape(x),
                                  "; use a smaller max");
    }
    Shape choices = exampleShape(x);
    choices.push_back((2 * reach[axis]) + 1);
    HG_TRY(layer.reserve("windows", choices));
    if (layer.training() && reach[axis] > 0) x = shiftAlong(layer, x, axis + 1, reach[axis]);
  }
  return x;
}

Result<Value> randomFlip(Layer& layer, Value x) {
  Options& options = layer.options;
  const int direction =
      options.has("direction") ? HG_TRY(options.choice("direction", {"horizontal", "vertical", "both"})) : 0;
  const bool isHorizontal = direction != 1;
  const bool isVertical = direction != 0;
  HG_TRY(options.finish());
  HG_TRY(expectSpatial(layer, x, x.rank() == 3 && !isVertical ? 1 : 2));
  if (layer.training() && isHorizontal) x = flipAlong(layer, x, x.rank() - 2);
  if (layer.training() && isVertical) x = flipAlong(layer, x, 1);
  return x;
}

Result<Value> randomBrightness(Layer& layer, Value x) {
  const double most = layer.options.number("max", kAmount);
  HG_TRY(layer.options.finish());
  return layer.training() ? x + ((uniformForEach(layer, x) - 0.5) * (2 * most)) : x;
}

Result<Value> randomNoise(Layer& layer, Value x) {
  const double stddev = layer.options.number("stddev", kAmount);
  HG_TRY(layer.options.finish());
  return layer.training() ? x + (normalFromUniform(layer.uniform(x.shape())) * stddev) : x;
}

}  // namespace hg::layers
