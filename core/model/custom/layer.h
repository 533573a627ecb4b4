// The layer that a user's function defines, and the weights that the function declares.
#pragma once

#include "model/custom/call.h"

namespace hg {

/// The row `custom` of the table of layers.
Result<Value> customLayer(Layer& layer, Value x);

/// The operation `weight`.
Result<Value> declareWeight(Call& call);

}  // namespace hg
