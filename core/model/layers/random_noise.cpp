// Adds normal noise, in training.
#include "model/layer_builder.h"
#include "model/layers/shared/draws.h"
#include "model/noise.h"

namespace hg::layers {
namespace {

struct RandomNoise : Layer {
  double stddev = 0;

  void declare(Fields& f) override {
    f.title("RandomNoiseLayer", "In training, adds normal noise to each value.",
            R"({"family": "regularizer", "start": {"stddev": 0.1}})");
    f.add("stddev", stddev).range(0, kMaxAmount).required().help("The standard deviation of the noise.");
  }

  Result<Value> build(LayerBuilder& layer, Value x) const override {
    return layer.training() ? x + (normalFromUniform(layer.uniform(x.shape())) * stddev) : x;
  }
};

}  // namespace

const LayerDef kRandomNoise{.types = {"randomNoise"},
                            .create = makeLayer<RandomNoise>,
                            .steps = StepRule::eachValue,
                            .pytorch = {.features = FeatureOrder::kept}};

}  // namespace hg::layers
