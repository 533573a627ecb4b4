// Joins all of an example's axes into one.
#include "model/layer_builder.h"
#include "model/layers/shared/reshaping.h"

namespace hg::layers {
namespace {

struct Flatten : Layer {
  void declare(Fields& f) override {
    f.title("FlattenLayer", "Joins all of an example's axes into one.", R"({"family": "basic"})");
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    if (!layer.node.output.empty()) return reshapeAsBefore(layer, x);
    return reshape(x, {x.size(0), static_cast<int>(elementCount(exampleShape(x)))});
  }
};

}  // namespace

const LayerDef kFlatten{.types = {"flatten"},
                        .create = makeLayer<Flatten>,
                        .steps = StepRule::own,
                        .pytorch = {.features = FeatureOrder::reshaped}};

}  // namespace hg::layers
