#include "model/layers/shared/norm.h"

namespace hg::layers {

Value NormWeights::gain(Value variance) const { return (1 / sqrt(variance + epsilon)) * scale; }

Value NormWeights::apply(Value centred, Value variance) const {
  const bool isPerChannel = variance.shape() == scale.shape();
  const Value y = isPerChannel ? centred * gain(variance) : centred * (1 / sqrt(variance + epsilon)) * scale;
  return bias ? y + bias : y;
}

void Norm::declare(Fields& f) {
  f.add("epsilon", epsilon).range(1e-12, 1).help("Added to the variance.");
  f.add("bias", bias).help("Whether to add a bias.");
}

Result<NormWeights> Norm::weightsFor(const LayerBuilder& layer, Value x) const {
  const Value scale = HG_TRY(layer.weight("weight", {x.size(-1)}, {.centre = 1}));
  layer.countFlops(x, bias ? 4 : 3);
  return NormWeights{epsilon, scale, bias ? HG_TRY(layer.weight("bias", {x.size(-1)})) : Value{}};
}

}  // namespace hg::layers
