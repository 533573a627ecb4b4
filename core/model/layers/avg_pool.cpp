// The mean of each window.
#include "model/layer_builder.h"
#include "model/layers/shared/sliding.h"
#include "model/padding.h"

namespace hg::layers {
namespace {

/// How many of a window's taps lie on real cells, at each position. It broadcasts against the pool's output.
Value tapsInside(const Windowed& input, const Window& window, Value lengths) {
  const Value x = input.x;
  const int size = x.size(window.axis);
  const bool isPadded = lengths && window.axis == 1;
  if (!isPadded && window.offset == 0 && ((window.positions - 1) * window.stride) + window.taps <= size) {
    return constant(*x.graph(), static_cast<float>(window.taps));
  }
  Shape shape(x.rank(), 1);
  shape[window.axis] = window.positions;
  Value start = (iota(*x.graph(), shape, window.axis) * window.stride) + window.offset;
  if (!isPadded) return min(start + window.taps, size) - max(start, 0);
  if (input.shift) start = start - alongBatch(input.shift, x);
  return max(min(start + window.taps, alongBatch(lengths, x)) - max(start, 0), 1);
}

struct AvgPool : Layer {
  PoolOptions pool;
  bool countPadding = false;

  void declare(Fields& f) override {
    f.title("AvgPoolLayer", "The mean of each window.", R"({"family": "pooling", "start": {"size": 2}})");
    pool.declare(f);
    f.add("countPadding", countPadding)
        .help("Whether `padding` counts in the mean, as zeros. By default it does in PyTorch.");
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    const Windowed input = HG_TRY(pool.over(layer, x, 0));
    Value count = constant(*x.graph(), 1);
    for (const Window& window : input.windows) {
      count = countPadding ? count * window.taps : count * tapsInside(input, window, layer.inputs[0].lengths);
    }
    return reduceSum(unfold(input.x, input.windows), tapAxes(layer)) / count;
  }
};

}  // namespace

const LayerDef kAvgPool{.types = {"avgPool1d", "avgPool2d"},
                        .create = makeLayer<AvgPool>,
                        .steps = StepRule::own,
                        .pytorch = {.channelsFirstFrom = 2}};

}  // namespace hg::layers
