// Rewrites scatterAdd, the gradient of an embedding, in primitives that only gather. A fragment shader cannot scatter,
// and threads that did would add in no fixed order.
#pragma once

#include "compile/target.h"
#include "graph/graph.h"

namespace hg {

/// scatterAdd(updates, indices, rows) for a prepared graph. Its cost grows with the sum of the two sizes, and not with
/// their product. The order of each sum follows from the indices, the shapes and the target.
Value scatterAddByGathering(Value updates, Value indices, int rows, const Target& target);

}  // namespace hg
