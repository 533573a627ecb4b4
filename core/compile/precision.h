// Which temporaries are kept in half precision.
#pragma once

#include <vector>

#include "compile/fuse.h"

namespace hg {

/// The type of each buffer, by its owner. Under `halfStorage`, the operands of contractions are float16: they are the
/// large activations and their gradients, and rounding them averages out in the sum. Weights, statistics, partial sums,
/// the state of a scan and row numbers stay float32, and so does all arithmetic.
std::vector<ElementType> chooseTypes(const Graph& graph, const Fusion& fusion, const Target& target);

}  // namespace hg
