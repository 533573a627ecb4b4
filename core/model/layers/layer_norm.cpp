#include "model/layers/layer_norm.h"

namespace hg::layers {

void LayerNorm::declare(Fields& f) {
  f.title("LayerNormLayer", "Normalises along the last axis.", R"({"family": "regularizer"})");
  Norm::declare(f);
}

Result<Value> LayerNorm::build(LayerBuilder& layer, Value x) const {
  const NormWeights norm = HG_TRY(weightsFor(layer, x));
  const auto mean = [&](Value values) { return reduceSum(values, {-1}, true) * (1.0 / x.size(-1)); };
  const Value centred = x - mean(x);
  layer.countFlops(x, 3);
  return norm.apply(centred, mean(centred * centred));
}

const LayerDef kLayerNorm{.types = {"layerNorm"},
                          .create = makeLayer<LayerNorm>,
                          .steps = StepRule::eachStep,
                          .pytorch = {.features = FeatureOrder::kept}};

}  // namespace hg::layers
