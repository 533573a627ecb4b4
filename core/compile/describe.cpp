// Turns a group of nodes into a kernel's expression, by asking each node for its element at a symbolic position.
#include <algorithm>
#include <map>
#include <utility>

#include "base/result.h"
#include "compile/kernel.h"
#include "compile/prepare.h"
#include "compile/program.h"
#include "graph/ops.h"

namespace hg {
namespace {

using Position = std::vector<Index>;

class Describer {
 public:
  Describer(const Graph& graph, const Fusion& fusion, const Group& group, const Target& target, Kernel& kernel)
      : graph_(graph), fusion_(fusion), group_(group), target_(target), kernel_(kernel), indices_(kernel.indices) {}

  /// The expression for a node's element at a row-major position.
  int element(NodeId id, const Index& flat) {
    const std::pair key(id, flat);
    if (const auto known = elements_.find(key); known != elements_.end()) return known->second;
    const int input = static_cast<int>(std::ranges::find(group_.inputs, id) - group_.inputs.begin());
    const int result = input < sizeOf(group_.inputs) ? load(input, flat) : compute(graph_[id], flat);
    elements_.emplace(key, result);
    return result;
  }

 private:
  int add(const Expression& expression) {
    const auto [place, isNew] = ids_.try_emplace(expression, sizeOf(kernel_.expressions));
    if (isNew) kernel_.expressions.push_back(expression);
    return place->second;
  }
  int number(double value) { return add({.number = static_cast<float>(value)}); }
  int math(Math op, std::vector<int> operands) {
    return add({.kind = ExpressionKind::math, .math = op, .operands = std::move(operands)});
  }
  int position(const Index& index) {
    if (index.isConstant()) return number(static_cast<double>(index.constant));
    return add({.kind = ExpressionKind::position, .index = index});
  }

  int load(int input, Index flat) {
    const Node& node = graph_[group_.inputs[input]];
    if (node.body() && kernel_.inputs[input].isStack()) {
      flat = flat + (indices_.remainder(kernel_.time, kernel_.inputs[input].steps.perShard) * elementCount(node.shape));
    }
    const int columns = kernel_.inputs[input].columns;
    const int padding = (kernel_.inputs[input].groupsPerRow() * kLanes) - columns;
    const Index place =
        padding == 0 ? flat
                     : (indices_.quotient(flat, columns) * (columns + padding)) + indices_.remainder(flat, columns);
    return add({.kind = ExpressionKind::load, .source = input, .index = place});
  }

  /// index < limit ? yes : no
  int ifBelow(const Index& index, int64_t limit, int yes, int no) {
    const Extent range = indices_.range(index);
    if (range.high < limit || yes == no) return yes;
    if (range.low >= limit) return no;
    return math(Math::selectLess, {position(index), position(limit), yes, no});
  }

  int choose(int condition, int yes, int no) {
    const Expression test = kernel_.expressions[condition];
    if (test.operands.size() == 4 && test.operands[2] == number(1) && test.operands[3] == number(0)) {
      return math(test.math, {test.operands[0], test.operands[1], yes, no});
    }
    return math(Math::selectEqual, {condition, number(0), no, yes});
  }

  int multiplyAdd(int a, int b, int c) {
    return target_.relaxedSimd ? math(Math::multiplyAdd, {a, b, c}) : math(Math::add, {math(Math::mul, {a, b}), c});
  }

  /// A product goes into a sum unrounded only if nothing else reads it, so that no two readers see different values.
  int sum(const Node& node, const std::vector<int>& x) {
    for (int i = 0; i < 2; i++) {
      const NodeId id = node.inputs[i];
      const Expression term = kernel_.expressions[x[i]];
      if (graph_[id].op == Op::mul && fusion_.uses[indexOf(id)] == 1 && term.math == Math::mul)
        return multiplyAdd(term.operands[0], term.operands[1], x[1 - i]);
    }
    return math(Math::add, x);
  }

  /// The floor keeps exp finite, which a shader may assume.
  int sigmoid(int x) {
    const int exponent = math(Math::mul, {math(Math::max, {x, number(-60)}), number(-1)});
    return math(Math::div, {number(1), math(Math::add, {math(Math::exp, {exponent}), number(1)})});
  }

  /// Built-in forms overflow on some GPUs. Near zero, where the sigmoid cancels, the series takes over.
  int tanh(int x) {
    const int square = math(Math::mul, {x, x});
    const int series =
        math(Math::mul, {x, multiplyAdd(square, multiplyAdd(square, number(2.0 / 15), number(-1.0 / 3)), number(1))});
    const int wide = multiplyAdd(sigmoid(math(Math::add, {x, x})), number(2), number(-1));
    return math(Math::selectLess, {square, number(0.01), series, wide});
  }

  int elementwise(const Node& node, const Index& flat) {
    std::vector<int> x;
    for (const NodeId input : node.inputs) x.push_back(element(input, flat));
    // clang-format off
    switch (node.op) {
      case Op::add:     return sum(node, x);
      case Op::sub:     return math(Math::sub, x);
      case Op::mul:     return math(Math::mul, x);
      case Op::div:     return math(Math::div, x);
      case Op::max:     return math(Math::max, x);
      case Op::less:    return math(Math::selectLess, {x[0], x[1], number(1), number(0)});
      case Op::equal:   return math(Math::selectEqual, {x[0], x[1], number(1), number(0)});
      case Op::select:  return choose(x[0], x[1], x[2]);
      case Op::floor:   return math(Math::floor, x);
      case Op::exp:     return math(Math::exp, x);
      case Op::log:     return math(Math::log, x);
      case Op::sqrt:    return math(Math::sqrt, x);
      case Op::tanh:    return tanh(x[0]);
      case Op::sigmoid: return sigmoid(x[0]);
      default:          return x[0];
    }
    // clang-format on
  }

  const Shape& inputShape(const Node& node, int i = 0) const { return graph_[node.inputs[i]].shape; }
  int inputAt(const Node& node, const Position& at, int i = 0) {
    return element(node.inputs[i], flatten(at, inputShape(node, i)));
  }

  int view(const Node& node, const Position& own) {
    const Shape& shape = inputShape(node);
    Position at = own;
    for (int axis = 0; axis < sizeOf(own); axis++) {
      if (node.op == Op::permute) at[node.ints[axis]] = own[axis];
      if (node.op == Op::broadcast && shape[axis] == 1) at[axis] = 0;
      if (node.op == Op::slice) at[axis] = (own[axis] * node.strides[axis].step) + node.strides[axis].start;
    }
    if (node.op == Op::pick) at.insert(at.begin() + node.ints[0], node.ints[1]);
    if (node.op == Op::scanInput) at.insert(at.begin() + node.ints[0], kernel_.time);
    for (size_t i = 0; i < node.windows.size(); i++) {
      const Window& window = node.windows[i];
      at[window.axis] = (own[window.axis] * window.stride) + (own[shape.size() + i] * window.dilation) + window.offset;
    }
    return inputAt(node, at);
  }

  /// A condition that an index lies from 0 up to a size.
  struct Bound {
    Index index;
    int64_t size = 1;
  };

  /// The input's element where every bound holds, and `filling` elsewhere.
  int guarded(const Node& node, Position at, const std::vector<Bound>& bounds, int filling) {
    for (size_t axis = 0; axis < at.size(); axis++) at[axis] = indices_.confine(at[axis], inputShape(node)[axis]);
    // The tests are joined first, since they seldom change along the innermost loop.
    const int no = number(0);
    int holds = number(1);
    for (const Bound& bound : bounds) holds = ifBelow(bound.index, 0, no, ifBelow(bound.index, bound.size, holds, no));
    const int value = inputAt(node, at);
    return holds == number(1) ? value : math(Math::selectEqual, {holds, no, filling, value});
  }

  /// distance / step, with the bounds that it is whole and less than `size`.
  Index stepsIn(const Index& distance, int step, int size, std::vector<Bound>& bounds) {
    if (step < 0) return stepsIn(distance * -1, -step, size, bounds);
    bounds.push_back({indices_.remainder(distance, step), 1});
    bounds.push_back({indices_.quotient(distance, step), size});
    return bounds.back().index;
  }

  int pad(const Node& node, Position at) {
    std::vector<Bound> bounds;
    for (size_t axis = 0; axis < at.size(); axis++) {
      at[axis] = stepsIn(at[axis] - node.strides[axis].start, node.strides[axis].step, inputShape(node)[axis], bounds);
    }
    return guarded(node, at, bounds, number(node.value));
  }

  /// Sums the taps that can land on a position, one window after another.
  int fold(const Node& node, const Position& own, size_t first, const std::vector<Bound>& outer) {
    if (first == node.windows.size()) return guarded(node, own, outer, number(0));
    const Window& window = node.windows[first];
    const Index distance = own[window.axis] - window.offset;
    kernel_.selectors.push_back(indices_.remainder(distance, window.stride));
    int total = -1;
    for (int i = 0; i < (window.dilation == 1 ? ceilDiv(window.taps, window.stride) : window.taps); i++) {
      Position at = own;
      std::vector<Bound> bounds = outer;
      if (window.dilation == 1) {
        at[window.axis] = indices_.quotient(distance, window.stride) - i;
        at.push_back(indices_.remainder(distance, window.stride) + (int64_t{i} * window.stride));
        bounds.push_back({at[window.axis], window.positions});
        bounds.push_back({at.back(), window.taps});
      } else {
        at[window.axis] = stepsIn(distance - (int64_t{i} * window.dilation), window.stride, window.positions, bounds);
        at.emplace_back(i);
      }
      const int term = fold(node, at, first + 1, bounds);
      total = total < 0 ? term : math(Math::add, {total, term});
    }
    return total;
  }

  int concat(const Node& node, Position at) {
    const int axis = node.ints[0];
    const Index along = at[axis];
    kernel_.selectors.push_back(along);
    int value = -1;
    for (int part = sizeOf(node.inputs) - 1, end = node.shape[axis]; part >= 0; part--) {
      const int size = inputShape(node, part)[axis];
      at[axis] = indices_.confine(along - (end - size), size);
      value = value < 0 ? inputAt(node, at, part) : ifBelow(along, end, inputAt(node, at, part), value);
      end -= size;
    }
    return value;
  }

  int gather(const Node& node, const Index& flat) {
    const int rows = inputShape(node)[0];
    const int64_t columns = elementCount(inputShape(node)) / rows;
    const Index place = indices_.quotient(flat, columns);
    const int value = element(node.inputs[1], place);
    const Expression known = kernel_.expressions[value];
    const Index row = known.kind == ExpressionKind::position ? indices_.confine(known.index, rows)
                                                             : indices_.data(value, place, rows);
    return element(node.inputs[0], (row * columns) + indices_.remainder(flat, columns));
  }

  int reducedInput(const Node& node, Position at, const Position& reduced) {
    for (size_t i = 0; i < reduced.size(); i++) at.insert(at.begin() + node.ints[i], reduced[i]);
    return inputAt(node, at);
  }

  int shortReduction(const Node& node, const Position& at) {
    const Shape sizes = reducedSizes(graph_, node);
    int total = reducedInput(node, at, indices_.coordinates(0, sizes));
    int place = node.op == Op::argmax ? number(0) : -1;
    for (int i = 1; i < elementCount(sizes); i++) {
      const int x = reducedInput(node, at, indices_.coordinates(i, sizes));
      if (place >= 0) place = math(Math::selectLess, {total, x, number(i), place});
      total = math(node.op == Op::reduceSum ? Math::add : Math::max, {total, x});
    }
    return place >= 0 ? place : total;
  }

  /// All the loops of a kernel run over the same variables.
  int loop(const Node& node, const Position& at) {
    Position reduced;
    size_t next = 0;
    for (const int size : reducedSizes(graph_, node)) {
      if (size > 1 && next == kernel_.reducedAxes.size())
        kernel_.reducedAxes.push_back({indices_.variable(size), size});
      reduced.push_back(size > 1 ? kernel_.reducedAxes[next++].variable : Index());
    }
    Reduction reduction{node.op == Op::reduceMax ? Math::max : Math::add, {}};
    if (node.op != Op::contract) reduction.factors.push_back(reducedInput(node, at, reduced));
    for (int side = 0; side < 2 && node.op == Op::contract; side++) {
      Position operand;
      for (const char label : node.labels[side]) {
        const bool kept = node.labels[2].contains(label);
        operand.push_back(kept ? at[node.labels[2].find(label)] : reduced[summedLabels(node).find(label)]);
      }
      reduction.factors.push_back(inputAt(node, operand, side));
    }
    kernel_.reductions.push_back(reduction);
    return add({.kind = ExpressionKind::total, .source = sizeOf(kernel_.reductions) - 1});
  }

  /// Of [count, columns] updates.
  int scatter(const Node& node, const Position& at) {
    const int count = inputShape(node)[0];
    const Index term = indices_.variable(count);
    kernel_.reducedAxes.push_back({term, count});
    kernel_.reductions.push_back({Math::add, {inputAt(node, {term, at[1]})}, inputAt(node, {term}, 1)});
    return add({.kind = ExpressionKind::total});
  }

  int compute(const Node& node, const Index& flat) {
    if (isElementwise(node.op) || node.op == Op::reshape) return elementwise(node, flat);
    if (node.op == Op::constant) return number(node.value);
    if (node.op == Op::gather) return gather(node, flat);
    if (node.op == Op::step) {
      if (kernel_.step.isConstant()) kernel_.step = indices_.variable(kMaxStepsPerRun);
      return position(kernel_.step);
    }
    require(node.op != Op::input, "a kernel reads its group's inputs");
    const Position at = indices_.coordinates(flat, node.shape);
    if (node.op == Op::iota) return position(at[node.ints[0]]);
    if (node.op == Op::pad) return pad(node, at);
    if (node.op == Op::fold) return fold(node, at, 0, {});
    if (node.op == Op::concat) return concat(node, at);
    if (node.op == Op::scatterAdd) return scatter(node, at);
    if (node.op < Op::reduceSum) return view(node, at);
    return needsLoop(graph_, node) ? loop(node, at) : shortReduction(node, at);
  }

  const Graph& graph_;
  const Fusion& fusion_;
  const Group& group_;
  const Target& target_;
  Kernel& kernel_;
  Indices& indices_;
  std::map<std::pair<NodeId, Index>, int> elements_;
  std::map<Expression, int> ids_;
};

}  // namespace

Kernel describe(const Graph& graph, const Fusion& fusion, const Group& group, const std::vector<BufferLayout>& layouts,
                const Target& target) {
  Kernel kernel;
  for (const NodeId input : group.inputs) {
    kernel.followsOutput.push_back(group.samePosition[kernel.inputs.size()] && layouts[indexOf(input)].shards > 1);
    kernel.inputs.push_back(layouts[indexOf(input)]);
    int& writer = kernel.overwrittenBy.emplace_back(-1);
    for (int i = 0; i < sizeOf(group.outputs); i++) {
      if (fusion.owners[indexOf(group.outputs[i])] == input) writer = i;
    }
  }
  for (const NodeId output : group.outputs) kernel.destinations.push_back(layouts[indexOf(output)]);
  kernel.output = kernel.destinations[0].oneStep();
  if (group.scan) kernel.time = kernel.indices.variable(group.scan.steps);
  const Shape shape = storedShape(graph[group.outputs[0]].shape, target);
  Position at;
  for (const int size : shape) kernel.axes.push_back({at.emplace_back(kernel.indices.variable(size)), size});

  Describer describer(graph, fusion, group, target, kernel);
  for (const NodeId output : group.outputs) kernel.results.push_back(describer.element(output, flatten(at, shape)));
  return kernel;
}

}  // namespace hg
