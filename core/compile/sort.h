// Sorting and searching, in primitives that only gather, for a prepared graph.
#pragma once

#include "compile/target.h"
#include "graph/graph.h"

namespace hg {

/// Keys in ascending order, and the position that each came from. Both are [count].
struct Sorted {
  Value keys;
  Value positions;
};

/// A stable merge sort of [count] keys, all of which are below `limit`.
Sorted sortKeys(Value keys, int limit, const Target& target);

/// For each of the `wanted`, the last position in `sorted` whose key is not above it, or 0 if all are.
Value searchSorted(Value sorted, Value wanted);

/// x with `filling` after it, up to a first axis of `size`.
Value padRows(Value x, int size, float filling);

}  // namespace hg
