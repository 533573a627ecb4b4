// Zeroes values at random, in training.
#include "model/layer_builder.h"

namespace hg::layers {
namespace {

struct Dropout : Layer {
  double rate = 0;

  void declare(Fields& f) override {
    f.title("DropoutLayer", "In training, zeroes values at random and scales the rest by `1 / (1 - rate)`.",
            R"({"family": "regularizer", "start": {"rate": 0.2}})");
    f.add("rate", rate).range(Range::fraction()).required().help("The chance that a value is zeroed.");
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    if (!layer.training() || rate == 0) return x;
    return select(less(layer.uniform(x.shape()), rate), 0, x * (1 / (1 - rate)));
  }
};

}  // namespace

const LayerDef kDropout{.types = {"dropout"},
                        .create = makeLayer<Dropout>,
                        .steps = StepRule::eachValue,
                        .pytorch = {.features = FeatureOrder::kept}};

}  // namespace hg::layers
