// Reverse-mode differentiation.
#pragma once

#include <span>
#include <vector>

#include "graph/graph.h"

namespace hg {

/// The gradient of a scalar with respect to each of `values`, as more nodes of the same graph. Only what lies between
/// those values and the scalar is differentiated. A value that does not reach the scalar gets zeros.
std::vector<Value> gradients(Value scalar, std::span<const Value> values);

}  // namespace hg
