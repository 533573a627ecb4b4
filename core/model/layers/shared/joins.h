// The ways to join all of a layer's inputs into one value. Each sees to the lengths too.
#pragma once

#include "model/layer_builder.h"

namespace hg::layers {

// Examples broadcast against each other as in NumPy, from the last axis.
Result<Value> addInputs(LayerBuilder& layer);
Result<Value> multiplyInputs(LayerBuilder& layer);

/// Along the last axis.
Result<Value> concatInputs(LayerBuilder& layer);

}  // namespace hg::layers
