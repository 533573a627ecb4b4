// Each channel's maximum.
#include <limits>

#include "model/layer_builder.h"
#include "model/layers/shared/sliding.h"
#include "model/padding.h"

namespace hg::layers {
namespace {

struct GlobalMaxPool : Layer {
  void declare(Fields& f) override {
    f.title("GlobalPoolLayer", "Each channel's mean or maximum: `[..., channels]` to `[channels]`.",
            R"({"family": "pooling"})");
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    const Value cells = fillPadding(x, layer.lengths, std::numeric_limits<float>::lowest());
    return reduceMax(cells, HG_TRY(globalPoolAxes(layer, x)));
  }
};

}  // namespace

const LayerDef kGlobalMaxPool{.types = {"globalMaxPool"},
                              .create = makeLayer<GlobalMaxPool>,
                              .steps = StepRule::own,
                              .pytorch = {.channelsFirstFrom = 3}};

}  // namespace hg::layers
