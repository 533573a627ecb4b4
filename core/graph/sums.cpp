// The primitives of ops.h that combine many elements: reductions, contractions and the adjoints of views.
#include <algorithm>
#include <string>

#include "base/result.h"
#include "graph/ops.h"

namespace hg {
namespace {

Value reduce(Op op, Value x, std::vector<int> axes, bool keepAxes) {
  Shape kept = x.shape();
  for (int& axis : axes) {
    axis = axisOf(axis, kept);
    kept[axis] = 1;
  }
  Node node{.op = op, .inputs = {x.id()}};
  for (int axis = 0; axis < x.rank(); axis++) {
    if (std::ranges::count(axes, axis) > 0) {
      node.ints.push_back(axis);
    } else {
      node.shape.push_back(x.size(axis));
    }
  }
  const Shape& shape = keepAxes ? kept : node.shape;
  if (kept == x.shape()) return op == Op::argmax ? constant(*x.graph(), 0, shape) : reshape(x, shape);
  return reshape(x.graph()->add(node), shape);
}

/// fold(contract(a, b)) where a has the positions and b the taps, as a contraction over windows of a that run
/// backwards. Gives no value if the labels lie otherwise.
Value foldAsContraction(Value product, int side, const Shape& shape, const std::vector<Window>& windows) {
  const Node node = product.node();
  std::string own = node.labels[side];
  const std::string& other = node.labels[1 - side];
  const std::string& result = node.labels[2];
  const Value positions{product.graph(), node.inputs[side]};
  Shape spread = positions.shape();
  std::vector<Stride> strides(spread.size());
  std::vector<Window> reversed;
  for (size_t i = 0; i < windows.size(); i++) {
    const Window& window = windows[i];
    const char tap = result[shape.size() + i];
    if (other.contains(result[window.axis]) || own.contains(tap)) return {};
    const int axis = static_cast<int>(own.find(result[window.axis]));
    spread[axis] = ((window.positions - 1) * window.stride) + 1;
    strides[axis].step = window.stride;
    reversed.push_back({axis, shape[window.axis], window.taps, 1, -window.dilation, -window.offset});
    own += tap;
  }
  return contract(cat(own, ",", other, "->", result.substr(0, shape.size())),
                  unfold(pad(positions, spread, strides), reversed), {product.graph(), node.inputs[1 - side]});
}

}  // namespace

Value fold(Value x, const Shape& shape, const std::vector<Window>& windows) {
  require(x.shape().size() == shape.size() + windows.size(), "fold has an axis of taps for each window");
  for (int side = 0; side < 2 && x.node().op == Op::contract; side++) {
    if (const Value direct = foldAsContraction(x, side, shape, windows)) return direct;
  }
  return x.graph()->add({.op = Op::fold, .inputs = {x.id()}, .shape = shape, .windows = windows});
}

Value scatterAdd(Value updates, Value indices, int rows) {
  Shape shape = updates.shape();
  shape.erase(shape.begin(), shape.begin() + indices.rank());
  shape.insert(shape.begin(), rows);
  const Value clamped = min(max(indices, 0.0), rows - 1);
  return updates.graph()->add({.op = Op::scatterAdd, .inputs = {updates.id(), clamped.id()}, .shape = shape});
}

Value reduceSum(Value x, std::vector<int> axes, bool keepAxes) {
  return reduce(Op::reduceSum, x, std::move(axes), keepAxes);
}

Value reduceMax(Value x, std::vector<int> axes, bool keepAxes) {
  return reduce(Op::reduceMax, x, std::move(axes), keepAxes);
}

Value argmax(Value x, std::vector<int> axes, bool keepAxes) { return reduce(Op::argmax, x, std::move(axes), keepAxes); }

Value sumAll(Value x) {
  std::vector<int> axes(x.rank());
  for (int axis = 0; axis < x.rank(); axis++) axes[axis] = axis;
  return reduceSum(x, axes);
}

Value contract(std::string_view formula, Value a, Value b) {
  const size_t comma = formula.find(',');
  const size_t arrow = formula.find("->");
  require(comma < arrow && arrow != std::string_view::npos, "a formula reads like mk,kn->mn");
  const std::string left(formula.substr(0, comma));
  const std::string right(formula.substr(comma + 1, arrow - comma - 1));
  const std::string result(formula.substr(arrow + 2));
  require(sizeOf(left) == a.rank() && sizeOf(right) == b.rank(), "a formula labels every axis");
  const auto sizeIn = [](const std::string& labels, Value x, char label) {
    return labels.contains(label) ? x.size(static_cast<int>(labels.find(label))) : 0;
  };
  for (const char label : left + right + result) {
    const int inA = sizeIn(left, a, label);
    const int inB = sizeIn(right, b, label);
    require(inA == inB || inA == 0 || inB == 0, "a label has one size");
    require((inA > 0 && inB > 0) || (inA + inB > 0 && result.contains(label)), "a label appears twice");
  }
  Shape shape;
  for (const char label : result) shape.push_back(std::max(sizeIn(left, a, label), sizeIn(right, b, label)));
  return a.graph()->add(
      {.op = Op::contract, .inputs = {a.id(), b.id()}, .shape = shape, .labels = {left, right, result}});
}

Value matmul(Value a, Value b) {
  const std::string rows = std::string("abcdefghij").substr(0, a.rank() - 1);
  return contract(cat(rows, "k,kn->", rows, "n"), a, b);
}

std::string summedLabels(const Node& contraction) {
  std::string summed;
  for (const char label : contraction.labels[0]) {
    if (!contraction.labels[2].contains(label)) summed += label;
  }
  return summed;
}

char freshLabel(const Node& contraction) {
  char label = 'A';
  while (contraction.labels[0].contains(label) || contraction.labels[1].contains(label)) ++label;
  return label;
}

Shape reducedSizes(const Graph& graph, const Node& node) {
  Shape sizes;
  const Shape& shape = graph[node.inputs[0]].shape;
  if (node.op == Op::contract) {
    for (const char label : summedLabels(node)) sizes.push_back(shape[node.labels[0].find(label)]);
  } else {
    for (const int axis : node.ints) sizes.push_back(shape[axis]);
  }
  return sizes;
}

}  // namespace hg
