// Each channel's mean.
#include "model/layer_builder.h"
#include "model/layers/shared/sliding.h"
#include "model/padding.h"

namespace hg::layers {
namespace {

struct GlobalAvgPool : Layer {
  void declare(Fields& f) override {
    f.title("GlobalPoolLayer", "Each channel's mean or maximum: `[..., channels]` to `[channels]`.",
            R"({"family": "pooling"})");
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    const Value lengths = layer.lengths;
    const Value sum = reduceSum(x, HG_TRY(globalPoolAxes(layer, x)));
    const double cells = static_cast<double>(elementCount(exampleShape(x))) / x.size(-1);
    return lengths ? sum / (alongBatch(lengths, sum) * (cells / x.size(1))) : sum * (1 / cells);
  }
};

}  // namespace

const LayerDef kGlobalAvgPool{.types = {"globalAvgPool"},
                              .create = makeLayer<GlobalAvgPool>,
                              .steps = StepRule::own,
                              .pytorch = {.channelsFirstFrom = 3}};

}  // namespace hg::layers
