// Finds the examples that repeat another, as when a file was pasted twice. They are one example, and no test of it.
#pragma once

#include <vector>

#include "data/split/examples.h"
#include "data/steps.h"

namespace hg::data {

/// Sets `originals` to the first example that each repeats, or leaves it empty if none does. A copy has the same
/// inputs, or differs in its date or counter, or is a near-copy. Examples that are alike by chance, as the answers to a
/// few questions are, are no copies.
Steps findCopies(const Examples& examples, std::vector<int>& originals);

}  // namespace hg::data
