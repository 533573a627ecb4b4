// Normalises along the last axis.
#pragma once

#include "model/layers/shared/norm.h"

namespace hg::layers {

struct LayerNorm : Norm {
  void declare(Fields& f) override;
  Result<Value> build(LayerBuilder& layer, Value x) const override;
};

}  // namespace hg::layers
