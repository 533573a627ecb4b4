// A scan: a loop over steps that carries state from each to the next. Its body is made of ordinary nodes, once, however
// many steps there are. A node belongs to the body if it depends on a scanState or a scanInput. Any other value that
// the body reads is captured, and is the same at every step.
//
//   const Scan scan = beginScan(graph, x.size(1));
//   const Value h = scanState(scan, h0);                           // [batch, units]
//   const Value next = tanh(matmul(h, w) + scanInput(scan, x, 1));
//   const Value last = scanCarry(scan, h, next);                   // [batch, units]
//   const Value all = scanOutput(scan, next, 1);                   // [batch, steps, units]
//
// Scans do not nest, and a body cannot read its own scan's results.
#pragma once

#include "graph/graph.h"

namespace hg {

/// A reversed scan goes from the last position to the first. A single step needs no loop, and makes none.
Scan beginScan(Graph& graph, int steps, bool reversed = false);

/// In the body: `initial` at the first step, and after that what the step before carried.
Value scanState(const Scan& scan, Value initial);
/// In the body: this step's position of an axis of `sequence`, without that axis.
Value scanInput(const Scan& scan, Value sequence, int axis);
/// Makes `next` the following step's value of `state`, and gives what the last step carried. Each state needs one.
Value scanCarry(const Scan& scan, Value state, Value next);
/// A value of the body at every step, stacked by position along a new axis.
Value scanOutput(const Scan& scan, Value value, int axis);

}  // namespace hg
