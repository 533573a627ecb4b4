// Which deltas protect anybody. Publishing each example whole with a chance of delta satisfies any epsilon.
#pragma once

#include <string_view>

#include "base/result.h"

namespace hg::privacy {

/// Refuses a delta of 0.01 or more, and one above the usual 1e-5 under which one of the `examples` is expected to leak.
/// `examples` is 0 where the count is not known, and `place` opens the message.
Result<> checkDelta(std::string_view place, double delta, double examples);

/// 1e-5, or the largest power of ten that is below one over the number of examples, if that is less.
double usualDelta(double examples);

}  // namespace hg::privacy
