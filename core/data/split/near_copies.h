// Finds the examples that repeat another but for a little jitter, rounding, or an edited or blank cell.
//
// Two examples are the more alike, the fewer others lie between them in each column. Random trees find each example's
// nearest neighbours. Strangers get steadily less alike from one neighbour to the next, however dense the data is,
// while copies stand before a gap.
#pragma once

#include <vector>

#include "data/split/features.h"
#include "data/steps.h"

namespace hg::data {

/// `firsts` has the first example that each is known to repeat, and gains the near-copies.
Steps joinNearCopies(const Features& features, std::vector<int>& firsts);

}  // namespace hg::data
