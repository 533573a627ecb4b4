#include "model/layers/upsample.h"

#include <array>

#include "model/padding.h"

namespace hg::layers {
namespace {

/// Each cell's neighbour along an axis, one before or one after. A cell at the edge is its own.
Value neighbours(Value x, int axis, bool isAfter) {
  const int last = x.size(axis) - 1;
  return isAfter ? concat(std::array{slice(x, axis, 1, last), slice(x, axis, last, 1)}, axis)
                 : concat(std::array{slice(x, axis, 0, 1), slice(x, axis, 0, last)}, axis);
}

/// Turns each cell of an axis into `factor` cells, by way of a new axis after it. `lengths` are of that axis.
Value stretch(Value x, int axis, int factor, bool interpolates, Value lengths) {
  Shape longer = x.shape();
  longer[axis] *= factor;
  Shape split = x.shape();
  split.insert(split.begin() + axis + 1, 1);
  const Value own = reshape(x, split);
  split[axis + 1] = factor;
  if (!interpolates || factor == 1 || x.size(axis) == 1) return reshape(broadcast(own, split), longer);

  // From the old cell's centre to the new one's, in old cells.
  const Value offset = ((iota(*x.graph(), split, axis + 1) + 0.5) * (1.0 / factor)) - 0.5;
  const Value isAfter = less(0, offset);
  Value next = neighbours(own, axis, true);
  if (lengths) next = select(realSteps(own, lengths - 1), next, own);
  const Value other = select(isAfter, next, neighbours(own, axis, false));
  return reshape(own + (abs(offset) * (other - own)), longer);
}

}  // namespace

void Upsample::declare(Fields& f) {
  f.title("UpsampleLayer", "Makes each spatial axis `size` times as long.",
          R"({"family": "convolution", "start": {"size": 2}, "shows": ["mode"]})");
  f.add("size", size).required().help("The factor.");
  f.add("mode", mode)
      .oneOf({"nearest", "linear"})
      .help("`'linear'` interpolates between the centres of cells, as PyTorch does with `align_corners=False`.");
}

Result<Value> Upsample::build(LayerBuilder& layer, Value x) const {
  const int axes = layer.spatialAxes();
  const Shape factors = HG_TRY(size.along(axes, layer.place));
  HG_TRY(layer.expectSpatial(x, axes));
  Shape cells = exampleShape(x);
  cells.insert(cells.end(), factors.begin(), factors.end());
  HG_TRY(layer.reserve("copies", cells));
  const bool interpolates = mode == Mode::linear;
  for (int axis = 0; axis < axes; ++axis) {
    x = stretch(x, axis + 1, factors[axis], interpolates, axis == 0 ? layer.lengths : Value{});
    layer.countFlops(x, interpolates ? 3 : 0);
  }
  layer.changeLengths({.times = factors[0]});
  layer.isStreamable = !interpolates || factors[0] == 1;
  return x;
}

const LayerDef kUpsample{.types = {"upsample1d", "upsample2d"},
                         .create = makeLayer<Upsample>,
                         .steps = StepRule::own,
                         .pytorch = {.channelsFirstFrom = 2}};

}  // namespace hg::layers
