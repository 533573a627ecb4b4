// Deals the steps of a series: by whole recordings, by time, or by the ends of runs of one label.
#pragma once

#include "base/result.h"
#include "data/split/examples.h"
#include "data/split/groups.h"
#include "data/split/wording.h"

namespace hg::data {

/// A forecast goes by time. A classifier takes whole groups if they can both teach and test, then the latest times,
/// then runs. `findings` has the clock, and gains the kind of split and any warning.
Result<Split> dealRecordings(const Examples& steps, const SplitOptions& options, const Groups& groups,
                             const Shares& shares, SplitFindings& findings);

}  // namespace hg::data
