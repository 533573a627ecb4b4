// Adds one random amount to each example, in training.
#include "model/layer_builder.h"
#include "model/layers/shared/draws.h"

namespace hg::layers {
namespace {

struct RandomBrightness : Layer {
  double most = 0;

  void declare(Fields& f) override {
    f.title("RandomBrightnessLayer", "In training, adds one random amount to all of an example's values.",
            R"({"family": "regularizer", "start": {"max": 0.1}})");
    f.add("max", most)
        .range(0, kMaxAmount)
        .required()
        .help("The amount is uniform from `-max` to `max`. Nothing is clipped.");
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    return layer.training() ? x + ((uniformForEach(layer, x) - 0.5) * (2 * most)) : x;
  }
};

}  // namespace

const LayerDef kRandomBrightness{.types = {"randomBrightness"},
                                 .create = makeLayer<RandomBrightness>,
                                 .steps = StepRule::eachValue,
                                 .pytorch = {.features = FeatureOrder::kept}};

}  // namespace hg::layers
