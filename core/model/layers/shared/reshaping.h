// What flatten and reshape have in common.
#pragma once

#include "model/layer_builder.h"

namespace hg::layers {

/// For a layer whose output is known, in the spec's number of steps: x in that shape, with its own number of steps.
/// Fails if x is padded and the shape moves values from one step to another.
Result<Value> reshapeAsBefore(LayerBuilder& layer, Value x);

}  // namespace hg::layers
