// Convolutions along one axis or two.
#include "model/layer_builder.h"
#include "model/layers/shared/convolution.h"

namespace hg::layers {
namespace {

struct Conv : Convolution {
  void declare(Fields& f) override {
    f.title("ConvLayer",
            "A convolution over `[steps, in]` or `[height, width, in]`. The weight is "
            "`[...kernel, in / groups, filters]`.",
            R"({"family": "convolution", "shows": ["stride", "padding"],
                "start": {"filters": 16, "kernel": 3, "padding": "same", "activation": "relu"}})");
    Convolution::declare(f);
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    const int axes = layer.spatialAxes();
    const Sliding sliding = HG_TRY(slidingOver(layer, x));
    const Windowed input = HG_TRY(sliding.over(layer, x));
    Shape shape = x.shape();
    for (const Window& window : input.windows) shape[window.axis] = window.positions;
    shape.back() = filters;
    HG_TRY(layer.reserve("output", {shape.begin() + 1, shape.end()}));
    HG_TRY(reserveSpread(layer, input.windows, filters));

    const Shape& taps = sliding.taps;
    const int reads = x.size(-1) / groups;
    const int writes = filters / groups;
    const auto area = static_cast<double>(elementCount(taps));
    const Value w =
        HG_TRY(layer.matrix("weight", withLast(withLast(taps, reads), filters), area * reads, area * writes));
    Value y;
    if (reads == 1 && writes == 1) {
      // Depthwise: the groups themselves are the last axis, which is the one that vectors run along.
      y = contract(axes == 1 ? "nwgx,xg->nwg" : "nhwgyx,yxg->nhwg", unfold(input.x, input.windows),
                   reshape(w, withLast(taps, filters)));
    } else {
      const ConvLabels of = labels(axes);
      y = contract(cat(of.patches, ",", of.kernel, "->", of.features), unfold(grouped(input.x), input.windows),
                   grouped(w));
      y = reshape(y, shape);
    }
    layer.countFlops(y, 2 * elementCount(taps) * reads);
    return addBias(layer, y);
  }
};

}  // namespace

const LayerDef kConv{.types = {"conv1d", "conv2d"},
                     .create = makeLayer<Conv>,
                     .hasMatrices = true,
                     .steps = StepRule::own,
                     .pytorch = {.tensors = kConvTensors, .channelsFirstFrom = 2}};

}  // namespace hg::layers
