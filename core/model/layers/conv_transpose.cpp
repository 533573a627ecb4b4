// Transposed convolutions along one axis or two.
#include <algorithm>

#include "model/layer_builder.h"
#include "model/layers/shared/convolution.h"

namespace hg::layers {
namespace {

struct ConvTranspose : Convolution {
  PerAxis outputPadding{.values = {0}, .min = 0};

  void declare(Fields& f) override {
    f.title("ConvTransposeLayer",
            "The adjoint of a convolution, so `padding` crops. The weight is `[...kernel, filters / groups, in]`.",
            R"({"family": "convolution", "shows": ["stride", "padding"],
                "start": {"filters": 16, "kernel": 3, "padding": "same", "activation": "relu"}})");
    Convolution::declare(f);
    f.add("outputPadding", outputPadding).help("Cells added at the end of each axis. It must be below the stride.");
  }

  /// The windows over the output that give the input, and the output's shape.
  Result<std::vector<Window>> windowsOf(const LayerBuilder& layer, const Sliding& sliding, Shape& shape) const {
    const Shape extra = HG_TRY(outputPadding.along(layer.spatialAxes(), layer.place));
    std::vector<Window> windows;
    for (int axis = 0; axis < layer.spatialAxes(); ++axis) {
      const int cells = shape[axis + 1];
      const int step = sliding.stride[axis];
      if (extra[axis] >= step) {
        return layer.refuse("outputPadding must be below the stride of ", step, ", but got ", extra[axis],
                            "; lower it, or raise the stride");
      }
      HG_TRY(layer.reserve("strided axis", {cells, step}));
      auto [before, after] = sliding.margins(axis, cells * step);
      int size = (cells * step) + extra[axis];
      if (padding.mode == Padding::Mode::given) size += sliding.span(axis) - step - before - after;
      if (padding.mode == Padding::Mode::causal) before = 0;  // An input reaches only later outputs.
      if (size < 1)
        return layer.refuse("its padding crops away all of axis ", axis, " of the output; use less padding");
      shape[axis + 1] = size;
      windows.push_back({axis + 1, cells, sliding.taps[axis], step, sliding.dilation[axis], -before});
    }
    return windows;
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    const Sliding sliding = HG_TRY(slidingOver(layer, x));
    Shape shape = x.shape();
    shape.back() = filters;
    const std::vector<Window> windows = HG_TRY(windowsOf(layer, sliding, shape));
    HG_TRY(layer.reserve("output", {shape.begin() + 1, shape.end()}));
    HG_TRY(reserveSpread(layer, windows, x.size(-1)));
    layer.changeLengths({.times = sliding.stride[0], .plus = shape[1] - (x.size(1) * sliding.stride[0])});

    const int reads = x.size(-1) / groups;
    const int writes = filters / groups;
    const auto area = static_cast<double>(elementCount(sliding.taps));
    // Of the kernel's taps, one in `stride` meets an input at each output.
    const double fanIn = std::max(area / static_cast<double>(elementCount(sliding.stride)), 1.0) * reads;
    const Value w =
        HG_TRY(layer.matrix("weight", withLast(withLast(sliding.taps, writes), x.size(-1)), fanIn, area * writes));
    const ConvLabels of = labels(layer.spatialAxes());
    const Value patches = contract(cat(of.features, ",", of.kernel, "->", of.patches), grouped(x), grouped(w));
    layer.countFlops(x, 2 * elementCount(sliding.taps) * writes);
    return addBias(layer, reshape(fold(patches, grouped(shape), windows), shape));
  }
};

}  // namespace

const LayerDef kConvTranspose{.types = {"convTranspose1d", "convTranspose2d"},
                              .create = makeLayer<ConvTranspose>,
                              .hasMatrices = true,
                              .steps = StepRule::own,
                              .pytorch = {.tensors = kConvTensors, .channelsFirstFrom = 2}};

}  // namespace hg::layers
