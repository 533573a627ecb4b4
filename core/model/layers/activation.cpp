// An activation on its own.
#include "model/layer_builder.h"

namespace hg::layers {
namespace {

struct ActivationLayer : Layer {
  int activation = 0;

  void declare(Fields& f) override {
    f.title("ActivationLayer", "Only its activation.", R"({"family": "basic", "start": {"activation": "relu"}})");
    // Every layer takes this option, and has it applied after build(). Only here is it required.
    f.add("activation", activation).oneOf(activations()).required().typeScript("Activation").help("What to apply.");
  }

  Result<Value> build(LayerBuilder& /*layer*/, Value x) const override { return x; }
};

}  // namespace

const LayerDef kActivation{.types = {"activation"},
                           .create = makeLayer<ActivationLayer>,
                           .steps = StepRule::eachValue,
                           .pytorch = {.features = FeatureOrder::kept}};

}  // namespace hg::layers
