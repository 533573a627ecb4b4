// Prepares scatterAdd, the gradient of an embedding. Its cost grows with the updates plus the rows of the result, and
// not with their product. The order of each sum follows from the indices, the shapes and the target.
#pragma once

#include "compile/target.h"
#include "graph/graph.h"

namespace hg {

/// On wasm it stays a scatterAdd, of [count, columns] updates. A fragment shader cannot scatter, and a GPU's threads
/// would add in no fixed order, so there it becomes primitives that only gather. Gives [rows, columns].
Value prepareScatter(Value updates, Value indices, int rows, const Target& target);

}  // namespace hg
