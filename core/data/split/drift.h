// Tests whether a target drifts over time. If so, a row's neighbours in time give its answer away, and a random split
// flatters.
#pragma once

#include <span>

#include "data/split/examples.h"
#include "data/split/groups.h"

namespace hg::data {

/// The column over which the target of `rows` drifts, as a whole or within each person or category, or else null.
/// Stretches of time must differ by more than chance, and by enough to move a score.
const SplitColumn* findDrift(const Examples& examples, std::span<const int> rows, const Groups& groups,
                             std::span<const int> originals);

}  // namespace hg::data
