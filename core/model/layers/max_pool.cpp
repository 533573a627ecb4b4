// The largest value of each window.
#include <limits>

#include "model/layer_builder.h"
#include "model/layers/shared/sliding.h"
#include "model/padding.h"

namespace hg::layers {
namespace {

struct MaxPool : Layer {
  PoolOptions pool;

  void declare(Fields& f) override {
    f.title("MaxPoolLayer",
            "The largest value of each window. Padding never wins, and the first of equal maxima gets the gradient.",
            R"({"family": "pooling", "start": {"size": 2}})");
    pool.declare(f);
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    constexpr float kLowest = std::numeric_limits<float>::lowest();
    const Windowed input = HG_TRY(pool.over(layer, x, kLowest));
    // A window of padding alone would overflow an activation.
    return fillPadding(reduceMax(unfold(input.x, input.windows, kLowest), tapAxes(layer)), layer.lengths);
  }
};

}  // namespace

const LayerDef kMaxPool{.types = {"maxPool1d", "maxPool2d"},
                        .create = makeLayer<MaxPool>,
                        .steps = StepRule::own,
                        .pytorch = {.channelsFirstFrom = 2}};

}  // namespace hg::layers
