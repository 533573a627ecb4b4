// Convolutions and their transposes, as contractions over windows that are never stored.
#include <algorithm>
#include <string>

#include "graph/ops.h"
#include "model/layers/families.h"
#include "model/layers/spatial.h"

namespace hg::layers {
namespace {

/// The options of a convolution or its transpose.
struct Convolution {
  int filters = 1;
  int groups = 1;
  bool hasBias = true;
  Sliding sliding = {};
};

/// Reads the options that are left, and checks them against the input.
Result<Convolution> readConvolution(Layer& layer, Value x, int axes) {
  Options& options = layer.options;
  const std::vector<int> ones(axes, 1);
  Convolution conv{
      .filters = options.integer("filters", 1, kMaxExampleSize),
      .groups = options.integer("groups", 1, kMaxExampleSize, 1),
      .hasBias = options.flag("bias", true),
      .sliding = {.taps = readPerAxis(options, "kernel", axes, 1, kMaxWindow),
                  .stride = readPerAxis(options, "stride", axes, 1, kMaxWindow, ones),
                  .dilation = readPerAxis(options, "dilation", axes, 1, kMaxWindow, ones)},
  };
  conv.sliding.readPadding(options);
  layer.readMatrixOptions();
  HG_TRY(options.finish());
  HG_TRY(expectSpatial(layer, x, axes));
  if (x.size(-1) % conv.groups != 0 || conv.filters % conv.groups != 0) {
    return options.refuse("cannot split ", x.size(-1), " channels and ", conv.filters, " filters into ", conv.groups,
                          " groups; give a number of groups that divides both");
  }
  return conv;
}

/// The labels of a contraction's three tensors, from the point of view of a convolution that is not transposed.
struct Labels {
  std::string patches;
  std::string kernel;
  std::string features;
};

Labels labelsOf(int axes, int groups) {
  const std::string rows = axes == 1 ? "nw" : "nhw";
  const char* taps = axes == 1 ? "x" : "yx";
  const char* group = groups > 1 ? "g" : "";
  return {cat(rows, group, "c", taps), cat(taps, "c", group, "o"), cat(rows, group, "o")};
}

/// [..., channels] as [..., groups, channels / groups]. One group needs no axis.
Shape grouped(Shape shape, int groups) {
  shape.back() /= groups;
  if (groups > 1) shape.insert(shape.end() - 1, groups);
  return shape;
}

Shape withLast(Shape shape, int size) {
  shape.push_back(size);
  return shape;
}

/// The backward pass of a convolution, and the forward pass of its transpose, lay the positions out a stride apart.
Result<> reserveSpread(const Layer& layer, const std::vector<Window>& windows, int channels) {
  Shape spread;
  for (const Window& window : windows) spread.push_back(((window.positions - 1) * window.stride) + 1);
  return layer.reserve("spread positions", withLast(spread, channels));
}

Result<Value> addBias(const Layer& layer, const Convolution& conv, Value y) {
  if (!conv.hasBias) return y;
  layer.countFlops(y, 1);
  return y + HG_TRY(layer.weight("bias", {conv.filters}));
}

}  // namespace

Result<Value> conv(Layer& layer, Value x, int axes) {
  const Convolution conv = HG_TRY(readConvolution(layer, x, axes));
  const std::vector<Window> windows = HG_TRY(conv.sliding.windows(layer, x.shape()));
  Shape shape = x.shape();
  for (const Window& window : windows) shape[window.axis] = window.positions;
  shape.back() = conv.filters;
  HG_TRY(layer.reserve("output", {shape.begin() + 1, shape.end()}));
  HG_TRY(reserveSpread(layer, windows, conv.filters));

  const Shape& taps = conv.sliding.taps;
  const int reads = x.size(-1) / conv.groups;
  const int writes = conv.filters / conv.groups;
  const auto area = static_cast<double>(elementCount(taps));
  const Value kernel =
      HG_TRY(layer.matrix("weight", withLast(withLast(taps, reads), conv.filters), area * reads, area * writes));
  Value y;
  if (reads == 1 && writes == 1) {
    // Depthwise: the groups themselves are the last axis, which is the one that vectors run along.
    y = contract(axes == 1 ? "nwgx,xg->nwg" : "nhwgyx,yxg->nhwg", unfold(x, windows),
                 reshape(kernel, withLast(taps, conv.filters)));
  } else {
    const Labels labels = labelsOf(axes, conv.groups);
    y = contract(cat(labels.patches, ",", labels.kernel, "->", labels.features),
                 unfold(reshape(x, grouped(x.shape(), conv.groups)), windows),
                 reshape(kernel, grouped(kernel.shape(), conv.groups)));
    y = reshape(y, shape);
  }
  layer.countFlops(y, 2 * elementCount(taps) * reads);
  return addBias(layer, conv, y);
}

Result<Value> convTranspose(Layer& layer, Value x, int axes) {
  const Shape extra = readPerAxis(layer.options, "outputPadding", axes, 0, kMaxWindow, Shape(axes, 0));
  const Convolution conv = HG_TRY(readConvolution(layer, x, axes));
  const Sliding& sliding = conv.sliding;
  Shape shape = x.shape();
  shape.back() = conv.filters;
  std::vector<Window> windows;
  for (int axis = 0; axis < axes; ++axis) {
    const int cells = x.size(axis + 1);
    const int stride = sliding.stride[axis];
    if (extra[axis] >= stride) {
      return layer.options.refuse("outputPadding must be below the stride of ", stride, ", but got ", extra[axis],
                                  "; lower it, or raise the stride");
    }
    HG_TRY(layer.reserve("strided axis", {cells, stride}));
    auto [before, after] = sliding.margins(axis, cells * stride);
    int size = cells * stride;
    if (sliding.padding == Sliding::Padding::given) size += sliding.span(axis) - stride - before - after;
    if (sliding.padding == Sliding::Padding::causal) before = 0;  // An input reaches only later outputs.
    if (size + extra[axis] < 1) {
      return layer.options.refuse("its padding crops away all of axis ", axis, " of the output; use less padding");
    }
    shape[axis + 1] = size + extra[axis];
    windows.push_back({axis + 1, cells, sliding.taps[axis], stride, sliding.dilation[axis], -before});
  }
  HG_TRY(layer.reserve("output", {shape.begin() + 1, shape.end()}));
  HG_TRY(reserveSpread(layer, windows, x.size(-1)));

  const int reads = x.size(-1) / conv.groups;
  const int writes = conv.filters / conv.groups;
  const auto area = static_cast<double>(elementCount(sliding.taps));
  // Of the kernel's taps, one in `stride` meets an input at each output.
  const double fanIn = std::max(area / static_cast<double>(elementCount(sliding.stride)), 1.0) * reads;
  const Value kernel =
      HG_TRY(layer.matrix("weight", withLast(withLast(sliding.taps, writes), x.size(-1)), fanIn, area * writes));
  const Labels labels = labelsOf(axes, conv.groups);
  const Value patches =
      contract(cat(labels.features, ",", labels.kernel, "->", labels.patches),
               reshape(x, grouped(x.shape(), conv.groups)), reshape(kernel, grouped(kernel.shape(), conv.groups)));
  layer.countFlops(x, 2 * elementCount(sliding.taps) * writes);
  return addBias(layer, conv, reshape(fold(patches, grouped(shape, conv.groups), windows), shape));
}

}  // namespace hg::layers
