// The loss that a user's function defines.
#pragma once

#include "model/losses.h"

namespace hg {

/// The row `custom` of the table of losses.
void declareCustomLoss(Fields& f, LossOptions& options);
Result<> buildCustomLoss(const LossOptions& options, const Place& place, Loss& loss);

}  // namespace hg
