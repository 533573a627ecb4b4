// Rewrites each node in turn. Reductions and contractions have their own file.
#include "compile/prepare.h"

#include <algorithm>
#include <span>

#include "compile/scatter.h"
#include "compile/split.h"
#include "graph/ops.h"

namespace hg {
namespace {

constexpr int kMostParts = 8;

Value unfoldInside(Value x, std::vector<Window> windows, float filling) {
  Shape shape = x.shape();
  std::vector<Stride> strides(shape.size());
  for (Window& window : windows) {
    const int reach = (window.taps - 1) * window.dilation;
    const int before = std::max(0, -(window.offset + std::min(reach, 0)));
    const int last = window.offset + ((window.positions - 1) * window.stride) + std::max(reach, 0);
    shape[window.axis] = before + std::max(shape[window.axis], last + 1);
    strides[window.axis].start = before;
    window.offset += before;
  }
  return unfold(pad(x, shape, strides, filling), windows);
}

Value concatAsTree(std::span<const Value> parts, int axis, const Target& target) {
  const int most = std::min(kMostParts, target.maxInputs - 1);
  if (sizeOf(parts) <= most) return concat(parts, axis);
  std::vector<Value> joined;
  for (int first = 0; first < sizeOf(parts); first += most) {
    joined.push_back(concat(parts.subspan(first, std::min(most, sizeOf(parts) - first)), axis));
  }
  return concatAsTree(joined, axis, target);
}

/// The first maximum is the one with the most elements after it.
Value argmaxByMaxima(Value x, const Node& node, const Target& target) {
  // Two kernels may round one expression differently, so both read the same copy.
  x = storedCopy(x);
  Shape kept = x.shape();
  Value position = constant(*x.graph, 0, kept);
  for (const int axis : node.ints) {
    position = (position * x.size(axis)) + iota(*x.graph, x.shape(), axis);
    kept[axis] = 1;
  }
  const auto last = static_cast<double>(elementCount(reducedSizes(*x.graph, node)) - 1);
  const Value largest = reshape(splitReduction(Op::reduceMax, x, node.ints, target), kept);
  return last - splitReduction(Op::reduceMax, select(less(x, largest), 0.0, last - position), node.ints, target);
}

Value rewrite(const Node& node, const std::vector<Value>& inputs, const Target& target, Graph& prepared) {
  switch (node.op) {
    case Op::stopGradient:
      return inputs[0];
    case Op::reshape:
      return reshape(inputs[0], node.shape);
    case Op::unfold:
      return unfoldInside(inputs[0], node.windows, node.value);
    case Op::concat:
      return concatAsTree(inputs, node.ints[0], target);
    case Op::scatterAdd:
      return reshape(scatterAddByGathering(inputs[0], inputs[1], node.shape[0], target), node.shape);
    case Op::reduceSum:
    case Op::reduceMax:
      return splitReduction(node.op, inputs[0], node.ints, target);
    case Op::argmax:
      return needsLoop(prepared, node) ? argmaxByMaxima(inputs[0], node, target) : prepared.add(node);
    case Op::contract:
      return splitContraction(prepared, node, target);
    default:
      return prepared.add(node);
  }
}

}  // namespace

bool needsLoop(const Graph& graph, const Node& node) {
  return node.op == Op::contract ||
         (node.op >= Op::reduceSum && elementCount(reducedSizes(graph, node)) > kShortReduction);
}

Value storedCopy(Value value) { return stopGradient(value); }

void prepare(const Graph& graph, const Target& target, Graph& prepared) {
  const std::vector<bool> live = graph.live();
  std::vector<Value> values(graph.size());
  for (int id = 0; id < graph.size(); id++) {
    if (!live[id]) continue;
    prepared.beginSection(graph.sectionOf(NodeId{id}));
    Node node = graph[NodeId{id}];
    std::vector<Value> inputs;
    for (NodeId& input : node.inputs) {
      inputs.push_back(values[indexOf(input)]);
      input = inputs.back().id;
    }
    values[id] =
        node.op == Op::input ? prepared.input(graph.sources()[node.ints[0]]) : rewrite(node, inputs, target, prepared);
  }
  for (const Sink& sink : graph.sinks()) {
    Value value = values[indexOf(sink.value)];
    while (value.node().inputs.empty() || std::ranges::count(prepared.sinks(), value.id, &Sink::value) > 0) {
      value = storedCopy(value);
    }
    prepared.output(sink.name, value);
  }
}

}  // namespace hg
