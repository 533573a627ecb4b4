// The options of each loss.
#pragma once

#include "base/describe.h"
#include "model/losses.h"

namespace hg::subjects {

inline Json losses(schema::Describer& d) { return std::vector{d.describe<LossOptions>()}; }

}  // namespace hg::subjects
