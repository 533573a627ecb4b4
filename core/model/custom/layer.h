// The layer that a user's function defines, and the weights that the function declares.
#pragma once

#include "model/custom/call.h"

namespace hg {

/// The operation `weight`.
Result<Value> declareWeight(Call& call);

}  // namespace hg
