// Pooling and upsampling: layers that change the number of cells and keep the channels apart.
#include <algorithm>
#include <array>
#include <limits>

#include "graph/ops.h"
#include "model/layers/families.h"
#include "model/layers/spatial.h"

namespace hg::layers {
namespace {

/// Reads the options that are left, and gives the pool's windows.
Result<std::vector<Window>> readPool(Layer& layer, Value x, int axes) {
  const std::vector<int> size = readPerAxis(layer.options, "size", axes, 1, kMaxWindow);
  Sliding sliding{size, readPerAxis(layer.options, "stride", axes, 1, kMaxWindow, size), std::vector<int>(axes, 1)};
  sliding.readPadding(layer.options);
  HG_TRY(layer.options.finish());
  HG_TRY(expectSpatial(layer, x, axes));
  for (int axis = 0; axis < axes; ++axis) {
    const int padding = std::max(sliding.given[axis].before, sliding.given[axis].after);
    if (padding >= size[axis]) {
      return layer.options.refuse("a padding of ", padding, " leaves a window of size ", size[axis],
                                  " with no input; keep the padding below the size");
    }
  }
  std::vector<Window> windows = HG_TRY(sliding.windows(layer, x.shape()));
  const Value patches = unfold(x, windows);
  HG_TRY(layer.reserve("windows", exampleShape(patches)));
  layer.countFlops(patches, 1);
  return windows;
}

std::vector<int> tapAxes(int axes) { return axes == 1 ? std::vector{-1} : std::vector{-2, -1}; }

/// How many of a window's taps lie inside x, at each position. It broadcasts against the pool's output.
Value tapsInside(Value x, const Window& window) {
  const int size = x.size(window.axis);
  if (window.offset == 0 && ((window.positions - 1) * window.stride) + window.taps <= size) {
    return constant(*x.graph, static_cast<float>(window.taps));
  }
  Shape shape(x.rank(), 1);
  shape[window.axis] = window.positions;
  const Value start = (iota(*x.graph, shape, window.axis) * window.stride) + window.offset;
  return min(start + window.taps, size) - max(start, 0);
}

Result<std::vector<int>> readGlobalPool(Layer& layer, Value x) {
  HG_TRY(layer.options.finish());
  if (x.rank() < 3) {
    return layer.options.refuse("expects an axis to pool before the channels, but got ", exampleShape(x),
                                "; remove it, or the flatten layer before it");
  }
  layer.countFlops(x, 1);
  return axesBeforeChannels(x, 1);
}

/// Each cell's neighbour along an axis, one before or one after. A cell at the edge is its own.
Value neighbours(Value x, int axis, bool isAfter) {
  const int last = x.size(axis) - 1;
  return isAfter ? concat(std::array{slice(x, axis, 1, last), slice(x, axis, last, 1)}, axis)
                 : concat(std::array{slice(x, axis, 0, 1), slice(x, axis, 0, last)}, axis);
}

/// Turns each cell of an axis into `factor` cells, by way of a new axis after it.
Value stretch(Value x, int axis, int factor, bool interpolates) {
  Shape longer = x.shape();
  longer[axis] *= factor;
  Shape split = x.shape();
  split.insert(split.begin() + axis + 1, 1);
  const Value own = reshape(x, split);
  split[axis + 1] = factor;
  if (!interpolates || factor == 1 || x.size(axis) == 1) return reshape(broadcast(own, split), longer);

  // From the old cell's centre to the new one's, in old cells.
  const Value offset = ((iota(*x.graph, split, axis + 1) + 0.5) * (1.0 / factor)) - 0.5;
  const Value other = select(less(0, offset), neighbours(own, axis, true), neighbours(own, axis, false));
  return reshape(own + (abs(offset) * (other - own)), longer);
}

}  // namespace

Result<Value> maxPool(Layer& layer, Value x, int axes) {
  return reduceMax(unfold(x, HG_TRY(readPool(layer, x, axes)), std::numeric_limits<float>::lowest()), tapAxes(axes));
}

Result<Value> avgPool(Layer& layer, Value x, int axes) {
  const bool countsPadding = layer.options.flag("countPadding", false);
  const std::vector<Window> windows = HG_TRY(readPool(layer, x, axes));
  Value count = constant(*x.graph, 1);
  for (const Window& window : windows) count = countsPadding ? count * window.taps : count * tapsInside(x, window);
  return reduceSum(unfold(x, windows), tapAxes(axes)) / count;
}

Result<Value> globalMaxPool(Layer& layer, Value x) { return reduceMax(x, HG_TRY(readGlobalPool(layer, x))); }

Result<Value> globalAvgPool(Layer& layer, Value x) {
  const Value sum = reduceSum(x, HG_TRY(readGlobalPool(layer, x)));
  return sum * (x.size(-1) / static_cast<double>(elementCount(exampleShape(x))));
}

Result<Value> upsample(Layer& layer, Value x, int axes) {
  Options& options = layer.options;
  const std::vector<int> factors = readPerAxis(options, "size", axes, 1, kMaxWindow);
  const bool interpolates = options.has("mode") && HG_TRY(options.choice("mode", {"nearest", "linear"})) == 1;
  HG_TRY(options.finish());
  HG_TRY(expectSpatial(layer, x, axes));
  Shape cells = exampleShape(x);
  cells.insert(cells.end(), factors.begin(), factors.end());
  HG_TRY(layer.reserve("copies", cells));
  for (int axis = 0; axis < axes; ++axis) {
    x = stretch(x, axis + 1, factors[axis], interpolates);
    layer.countFlops(x, interpolates ? 3 : 0);
  }
  return x;
}

}  // namespace hg::layers
