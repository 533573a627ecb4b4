// What the layers of augmentation have in common.
#pragma once

#include "model/layer_builder.h"

namespace hg::layers {

/// The most brightness or noise that a layer may add.
constexpr double kMaxAmount = 1e6;

/// A draw for each example, which broadcasts against x.
inline Value uniformForEach(const LayerBuilder& layer, Value x) {
  return layer.uniform(batchShape(x, Shape(x.rank() - 1, 1)));
}

}  // namespace hg::layers
