// Makes each spatial axis several times as long.
#pragma once

#include <cstdint>

#include "model/layers/shared/sliding.h"

namespace hg::layers {

struct Upsample : Layer {
  enum class Mode : uint8_t { nearest, linear };

  PerAxis size;
  Mode mode = Mode::nearest;

  void declare(Fields& f) override;
  Result<Value> build(LayerBuilder& layer, Value x) const override;
};

}  // namespace hg::layers
