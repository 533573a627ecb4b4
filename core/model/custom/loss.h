// The loss that a user's function defines.
#pragma once

#include "model/losses.h"

namespace hg {

/// The row `custom` of the table of losses.
Result<> readCustomLoss(Options& options, Loss& loss);

}  // namespace hg
