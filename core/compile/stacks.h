// Rewrites the ways into and out of a scan, for a prepared graph. What a scan gives at every step is a stack: a buffer
// whose first axis is the steps, so that each step writes a run of its own.
#pragma once

#include "compile/target.h"
#include "graph/graph.h"

namespace hg {

/// A scanState, a scanCarry or a scanOutput whose inputs are in `prepared`.
Value rewriteScanEdge(Graph& prepared, Node node, const Target& target);

/// The stack of a value of the body: [steps, ...].
Value stackOf(const Scan& scan, Value value);

/// Whether a later scan, such as the backward pass, reads this node of a body from a stack. Any other node it computes
/// again.
bool isWorthStacking(const Graph& graph, NodeId id, const Target& target);

/// The same reduction or contraction, reading any stack that it sums over in the order in which that is stored.
Node inStackOrder(const Graph& prepared, Node sum);

/// The same contraction, where a sum over the steps of a stack and the axis after them, such as a recurrent weight's
/// gradient, is over one axis, so that a CPU can cut it anywhere.
Node asPlainProduct(Graph& prepared, Node product);

}  // namespace hg
