// Finds rows of totals and subtotals by their sums, so that the language of their labels does not matter.
#pragma once

#include <vector>

#include "data/table/store.h"

namespace hg::sheet {

/// Gives the positions, in order, of the totals among the first `rows` of a table. Any rows after those are notes.
/// `decimal` is the mark of numbers that could have either.
std::vector<int> findTotals(const RawTable& table, int rows, char decimal);

}  // namespace hg::sheet
