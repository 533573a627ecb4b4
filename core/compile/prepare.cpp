// Rewrites each node in turn. Reductions and contractions have their own file.
#include "compile/prepare.h"

#include <algorithm>
#include <span>

#include "compile/convolution.h"
#include "compile/scatter.h"
#include "compile/split.h"
#include "compile/stacks.h"
#include "graph/ops.h"
#include "graph/scan.h"

namespace hg {
namespace {

constexpr int kMostParts = 8;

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
  Value position = constant(*x.graph(), 0, kept);
  for (const int axis : node.ints) {
    position = (position * x.size(axis)) + iota(*x.graph(), x.shape(), axis);
    kept[axis] = 1;
  }
  const auto last = static_cast<double>(elementCount(reducedSizes(*x.graph(), node)) - 1);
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
      return reshape(prepareScatter(inputs[0], inputs[1], node.shape[0], target), node.shape);
    case Op::reduceSum:
    case Op::reduceMax: {
      const Node sum = inStackOrder(prepared, node);
      return splitReduction(sum.op, {&prepared, sum.inputs[0]}, sum.ints, target);
    }
    case Op::argmax:
      return needsLoop(prepared, node) ? argmaxByMaxima(inputs[0], node, target) : prepared.add(node);
    case Op::contract: {
      if (const Value faster = rewriteConvolution(prepared, node, target)) return faster;
      const Node product = inStackOrder(prepared, node);
      return splitContraction(prepared, target.backend == Backend::wasm ? asPlainProduct(prepared, product) : product,
                              target);
    }
    case Op::scanState:
    case Op::scanCarry:
    case Op::scanOutput:
      return rewriteScanEdge(prepared, node, target);
    default:
      return prepared.add(node);
  }
}

class Preparer {
 public:
  Preparer(const Graph& graph, const Target& target, Graph& prepared)
      : graph_(graph), target_(target), prepared_(prepared), values_(graph.size()) {}

  void run() {
    for (const std::vector<NodeId>& block : graph_.blocks(graph_.live())) {
      recalled_.assign(block.size() > 1 ? graph_.size() : 0, {});
      for (const NodeId id : block) {
        prepared_.beginSection(graph_.sectionOf(id));
        values_[indexOf(id)] = translate(graph_[id], graph_[id].scan);
      }
    }
    for (const Sink& sink : graph_.sinks()) {
      Value value = values_[indexOf(sink.value)];
      while (value.node().inputs.empty() || leavesScan(value.node().op) ||
             std::ranges::count(prepared_.sinks(), value.id(), &Sink::value) > 0) {
        value = storedCopy(value);
      }
      prepared_.output(sink.name, value);
    }
  }

 private:
  /// A node as the scan `reader` computes it, which may be a later one than its own.
  Value translate(Node node, const Scan& reader) {
    if (node.op == Op::input) return prepared_.input(graph_.sources()[node.ints[0]]);
    if (node.op == Op::scanInput) {
      const Node& sequence = graph_[node.inputs[0]];
      if (sequence.op == Op::scanOutput && sequence.ints == node.ints) return valueFor(reader, sequence.inputs[0]);
    }
    const auto skips = [](const Stride& stride) { return stride.step > 1; };
    if (node.op == Op::slice && graph_[node.inputs[0]].op == Op::contract && std::ranges::any_of(node.strides, skips))
      return slicedProduct(node, reader);
    std::vector<Value> inputs;
    for (NodeId& input : node.inputs) {
      inputs.push_back(valueFor(reader, input));
      input = inputs.back().id();
    }
    node.scan = reader;
    return rewrite(node, inputs, target_, prepared_);
  }

  /// Computes only the results that a slice keeps, as that of a transposed convolution's input gradient does.
  Value slicedProduct(const Node& part, const Scan& reader) {
    const Node& whole = graph_[part.inputs[0]];
    std::vector<Labelled> operands;
    for (int side = 0; side < 2; side++) {
      Labelled& operand = operands.emplace_back(valueFor(reader, whole.inputs[side]), whole.labels[side]);
      for (int axis = 0; axis < sizeOf(part.shape); axis++) {
        const char label = whole.labels[2][axis];
        if (operand.has(label)) operand = operand.range(label, part.strides[axis], part.shape[axis]);
      }
    }
    return splitProduct(operands[0], operands[1], whole.labels[2], target_).value;
  }

  /// A value of an earlier scan's body is read from its stack, or computed again.
  Value valueFor(const Scan& reader, NodeId id) {
    const Node& node = graph_[id];
    if (!node.body() || node.scan == reader) return values_[indexOf(id)];
    if (!recalled_[indexOf(id)]) {
      recalled_[indexOf(id)] = isWorthStacking(graph_, id, target_)
                                   ? scanInput(reader, stackOf(node.scan, values_[indexOf(id)]), 0)
                                   : translate(node, reader);
    }
    return recalled_[indexOf(id)];
  }

  const Graph& graph_;
  const Target& target_;
  Graph& prepared_;
  std::vector<Value> values_;
  /// What the present scan has taken from earlier ones.
  std::vector<Value> recalled_;
};

}  // namespace

bool needsLoop(const Graph& graph, const Node& node) {
  return node.op == Op::contract || node.op == Op::scatterAdd ||
         (node.op >= Op::reduceSum && elementCount(reducedSizes(graph, node)) > kShortReduction);
}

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

Value storedCopy(Value value) { return stopGradient(value); }

void prepare(const Graph& graph, const Target& target, Graph& prepared) { Preparer(graph, target, prepared).run(); }

}  // namespace hg
