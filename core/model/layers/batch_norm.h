// Normalises each channel over the batch.
#pragma once

#include "model/layers/shared/norm.h"

namespace hg::layers {

struct BatchNorm : Norm {
  double momentum = 0.1;

  void declare(Fields& f) override;
  Result<Value> build(LayerBuilder& layer, Value x) const override;
};

}  // namespace hg::layers
