// Holds examples out by a hash of their own contents. The split then stays when a file is read again, sorted or added
// to, and one example has no say in where another goes.
#pragma once

#include <span>

#include "data/split/examples.h"
#include "data/split/groups.h"

namespace hg::data {

/// Each share is a chance for each example, or for each group. The order of the columns, and the case of their letters,
/// make no difference. Given parts stand.
Split drawByHash(const Examples& examples, std::span<const int> rows, const Groups& groups, const Shares& shares,
                 uint64_t seed);

}  // namespace hg::data
