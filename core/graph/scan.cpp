#include "graph/scan.h"

#include "base/result.h"
#include "graph/ops.h"

namespace hg {

Scan beginScan(Graph& graph, int steps, bool reversed) {
  require(steps > 0, "a scan has a step");
  return steps == 1 ? Scan{} : Scan{graph.newScanId(), steps, reversed};
}

Value scanState(const Scan& scan, Value initial) {
  require(!initial.node().body(), "a scan starts from a value outside any scan");
  if (!scan) return initial;
  // The number tells apart states that start alike.
  return initial.graph()->add({.op = Op::scanState,
                               .inputs = {initial.id()},
                               .shape = initial.shape(),
                               .ints = {initial.graph()->size()},
                               .scan = scan});
}

Value scanInput(const Scan& scan, Value sequence, int axis) {
  Shape shape = sequence.shape();
  axis = axisOf(axis, shape);
  require(shape[axis] == scan.steps && !sequence.node().body(), "a scan reads a position for each step, from outside");
  if (!scan) return pick(sequence, axis, 0);
  shape.erase(shape.begin() + axis);
  return sequence.graph()->add(
      {.op = Op::scanInput, .inputs = {sequence.id()}, .shape = shape, .ints = {axis}, .scan = scan});
}

Value scanCarry(const Scan& scan, Value state, Value next) {
  require(state.shape() == next.shape(), "a scan's state keeps its shape");
  if (!scan) return next;
  require(state.node().op == Op::scanState, "only a state is carried");
  return state.graph()->add(
      {.op = Op::scanCarry, .inputs = {state.id(), next.id()}, .shape = state.shape(), .scan = scan});
}

Value scanOutput(const Scan& scan, Value value, int axis) {
  const Node node = value.node();
  if (node.op == Op::scanInput && node.scan == scan && node.ints[0] == axis) return {value.graph(), node.inputs[0]};
  Shape shape = node.shape;
  require(axis >= 0 && axis <= sizeOf(shape), "steps are stacked along a new axis");
  shape.insert(shape.begin() + axis, 1);
  const Shape oneStep = shape;
  shape[axis] = scan.steps;
  if (!node.body()) return broadcast(reshape(value, oneStep), shape);
  return value.graph()->add(
      {.op = Op::scanOutput, .inputs = {value.id()}, .shape = shape, .ints = {axis}, .scan = scan});
}

}  // namespace hg
