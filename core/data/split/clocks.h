// Finds the columns that say when each example was recorded.
#pragma once

#include <vector>

#include "data/split/examples.h"

namespace hg::data {

/// Dates, and numbers that are named and spaced as years or times are. A date of birth says nothing of when a row was
/// recorded, and neither does a duration that is named "time". Inputs and ignored columns count alike.
std::vector<const SplitColumn*> clocksOf(const Examples& examples);

}  // namespace hg::data
