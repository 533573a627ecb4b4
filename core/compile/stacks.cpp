#include "compile/stacks.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "compile/prepare.h"
#include "graph/ops.h"
#include "graph/scan.h"

namespace hg {
namespace {

/// Adding this and taking it away rounds anything below 1e-31 to zero. A gradient that fades over many steps would
/// otherwise pass through the subnormal numbers, on which a CPU is a hundred times slower. A GPU drops them by itself.
constexpr double kFlush = 0x1p-80;

/// With fewer render targets than this, saving more values at each step takes more draws.
constexpr int kSpareTargets = 4;

/// A node that a kernel of the body can write: `value` itself, or a copy.
Value computedIn(const Scan& scan, Value value) {
  if (value.node().body() && value.node().op != Op::scanState) return value;
  return value.graph()->add({.op = kStore, .inputs = {value.id()}, .shape = value.shape(), .scan = scan});
}

/// Whether a node is a sum, with perhaps a bias or an input added in its epilogue.
bool endsInSum(const Graph& graph, const Node& node) {
  if (!node.body()) return false;
  if (node.op != Op::add) return node.op >= Op::fold;
  return std::ranges::any_of(node.inputs, [&](NodeId input) { return endsInSum(graph, graph[input]); });
}

/// Whether a node of a body is the next value of a state.
bool isCarried(const Graph& graph, NodeId id) {
  for (int later = indexOf(id) + 1; later < graph.size(); later++) {
    const Node& node = graph[NodeId{later}];
    if (node.op == Op::scanCarry && node.inputs[1] == id) return true;
  }
  return false;
}

/// The axis of the steps, if `id` shows a stack with that axis moved. Otherwise -1.
int movedStepsAxis(const Graph& prepared, NodeId id) {
  const Node& node = prepared[id];
  if (node.op != Op::permute || prepared[node.inputs[0]].op != Op::scanOutput) return -1;
  std::vector<int> others = node.ints;
  std::erase(others, 0);
  return std::ranges::is_sorted(others) ? static_cast<int>(std::ranges::find(node.ints, 0) - node.ints.begin()) : -1;
}

/// Stores a copy of a contraction's operand, with its axes in the order of `labels`.
void reorderOperand(Graph& prepared, Node& product, int side, const std::string& labels) {
  if (labels == product.labels[side]) return;
  std::vector<int> order;
  for (const char label : labels) order.push_back(static_cast<int>(product.labels[side].find(label)));
  product.inputs[side] = storedCopy(permute({&prepared, product.inputs[side]}, order)).id();
  product.labels[side] = labels;
}

}  // namespace

Value stackOf(const Scan& scan, Value value) { return scanOutput(scan, computedIn(scan, value), 0); }

Value rewriteScanEdge(Graph& prepared, Node node, const Target& target) {
  Value last{&prepared, node.inputs.back()};
  if (node.op == Op::scanOutput) {
    std::vector<int> order(node.shape.size());
    std::iota(order.begin(), order.end(), 0);
    std::rotate(order.begin(), order.begin() + 1, order.begin() + node.ints[0] + 1);
    return permute(stackOf(node.scan, last), order);
  }
  if (node.op == Op::scanState) {
    // The scan overwrites its first state, so each has a copy of its own.
    last = prepared.add({.op = kStore, .inputs = {last.id()}, .shape = node.shape, .ints = node.ints});
  } else {
    last = computedIn(node.scan,
                      target.backend == Backend::wasm && node.scan.isGradient ? (last + kFlush) - kFlush : last);
  }
  node.inputs.back() = last.id();
  return prepared.add(std::move(node));
}

bool isWorthStacking(const Graph& graph, NodeId id, const Target& target) {
  const Node& node = graph[id];
  if (node.op == Op::scanState || node.op == Op::gather || endsInSum(graph, node)) return true;
  const bool isDear = node.op >= Op::exp && node.op <= Op::sigmoid;
  // A CPU is short of arithmetic, and a GPU of bindings and dispatches.
  if (target.backend == Backend::wasm) return isDear;
  if (!target.usesTextures() || target.maxOutputs < kSpareTargets) return false;
  // The draw that saves the states has targets to spare for the parts of a sum, or what is made of them. The whole
  // sum would take a draw of its own, and so would anything that waits for the next state, which is not in a stack.
  if (node.op == Op::pick) return endsInSum(graph, graph[node.inputs[0]]);
  return isDear && !isCarried(graph, id) && !isCarried(graph, node.inputs[0]);
}

Node inStackOrder(const Graph& prepared, Node sum) {
  for (int side = 0; side < sizeOf(sum.inputs); side++) {
    const int steps = movedStepsAxis(prepared, sum.inputs[side]);
    if (steps < 0) continue;
    if (sum.op == Op::contract) {
      std::string& labels = sum.labels[side];
      if (sum.labels[2].contains(labels[steps])) continue;
      std::rotate(labels.begin(), labels.begin() + steps, labels.begin() + steps + 1);
    } else {
      if (std::erase(sum.ints, steps) == 0) continue;
      for (int& axis : sum.ints) axis += axis < steps ? 1 : 0;
      sum.ints.insert(sum.ints.begin(), 0);
    }
    sum.inputs[side] = prepared[sum.inputs[side]].inputs[0];
  }
  // The first operand gives the order of the summed axes.
  if (prepared[sum.inputs[0]].op != Op::scanOutput && prepared[sum.inputs.back()].op == Op::scanOutput) {
    std::swap(sum.inputs[0], sum.inputs[1]);
    std::swap(sum.labels[0], sum.labels[1]);
  }
  return sum;
}

Node asPlainProduct(Graph& prepared, Node product) {
  const std::string summed = summedLabels(product);
  const bool fits = summed.size() == 2 && product.labels[0].starts_with(summed) && product.labels[0].size() > 2;
  if (!fits || prepared[product.inputs[0]].op != Op::scanOutput) return product;
  for (int side = 0; side < 2; side++) {
    std::string others = product.labels[side];
    std::erase_if(others, [&](char label) { return summed.contains(label); });
    reorderOperand(prepared, product, side, summed + others);
    Shape shape = prepared[product.inputs[side]].shape;
    shape[1] *= shape[0];
    shape.erase(shape.begin());
    product.labels[side].erase(0, 1);
    product.inputs[side] = reshape({&prepared, product.inputs[side]}, shape).id();
  }
  return product;
}

}  // namespace hg
