// A weight's gradient is mostly a product that sums over examples and their T positions: x [T, p] with dy [T, q]. The
// square of one example's norm is then the sum of (x x') * (dy dy'), which for one position is |x|^2 |dy|^2. Where that
// is cheaper, no example's gradient is ever made, and the product is taken once, with dy scaled.
#include "graph/clipping.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "base/result.h"
#include "graph/gradients.h"
#include "graph/ops.h"

namespace hg {
namespace {

/// Storing a value of an example's gradient, and reading it twice, costs about this many multiply-adds.
constexpr double kStoringCost = 8;
/// Above all that squares can lose to underflow, so that a tiny factor cannot hide a huge one.
constexpr double kLeastSquares = 1e-30;
/// A share of |x|^2 |dy|^2 that is added for rounding, which could otherwise hide a norm among terms that cancel.
constexpr double kRoundingShare = 0x1p-20;
/// As in PyTorch's clipping.
constexpr double kNormMargin = 1e-6;

/// From [batch * rows, ...] to [batch].
Value sumForEach(Value x, int batch) {
  if (x.size(0) != batch) x = reshape(x, {batch, static_cast<int>(elementCount(x.shape()) / batch)});
  std::vector<int> axes;
  for (int axis = 1; axis < x.rank(); ++axis) axes.push_back(axis);
  return reduceSum(x, axes);
}

Value squaresOf(Value x, int batch) { return sumForEach(x * x, batch) + kLeastSquares; }

/// A number for each example, so that it broadcasts against x, [batch * rows, ...].
Value alongRows(Value numbers, Value x) {
  const int batch = numbers.size(0);
  Shape shape(x.rank(), 1);
  shape[0] = x.size(0);
  return reshape(broadcast(reshape(numbers, {batch, 1}), {batch, x.size(0) / batch}), shape);
}

/// A factor of zero gives zero, even for a NaN.
Value scaled(Value x, Value factors) { return select(alongRows(factors, x), x * alongRows(factors, x), 0); }

/// Whether x only shows rows of a buffer. Those are finite, or else no example has a gradient.
bool isStoredData(Value x) {
  while (x.node().op == Op::reshape || x.node().op == Op::unfold || x.node().op == Op::gather) x = x.input(0);
  return x.node().op == Op::input;
}

/// [batch, T, T], from [batch, T, values].
Value gram(Value x) { return contract("ntv,nsv->nts", x, x); }

/// One weight's gradient, by example.
struct ExampleGradients {
  /// [batch]: the square of each one's norm.
  Value squares;
  /// Either each example's gradient, or else a product or a table's rows, which the views then rearrange.
  Value terms = {};
  Value product = {};
  Value ids = {};
  Value updates = {};
  std::vector<Node> views = {};
};

class Clipper {
 public:
  explicit Clipper(ExampleFlow& flow) : flow_(flow), batch_(flow.batch()) {}

  ExampleGradients gradientsOf(Value gradient);

  int64_t widest = 1;

 private:
  /// For a table whose gradient is scatterAdd(updates, ids). Its rows are the product of one-hot ids with the updates.
  ExampleGradients gradientsOfTable(Value ids, Value updates);
  Value asOneProduct(Value sum);
  /// An operand of a product, as [batch, T, values].
  Value byPosition(Value product, int side) const;
  Value squaresFromGrams(Value left, Value right, Value bound);
  void reserve(Value x) { widest = std::max(widest, elementCount(x.shape()) / batch_); }

  ExampleFlow& flow_;
  int batch_;
};

/// A sum of like products over the examples, as layers that share a weight make, with their operands stacked. It gives
/// no value for anything else.
Value Clipper::asOneProduct(Value sum) {
  std::array<std::vector<Value>, 2> operands;
  Node first;
  for (std::vector<Value> open{sum}; !open.empty();) {
    const Value part = open.back();
    open.pop_back();
    if (part.node().op == Op::add) {
      open.push_back(part.input(0));
      open.push_back(part.input(1));
      continue;
    }
    if (operands[0].empty()) first = part.node();
    if (part.node().op != Op::contract || part.node().labels != first.labels) return {};
    for (int side = 0; side < 2; ++side) {
      operands[side].push_back(part.input(side));
      const Value operand = operands[side].back();
      if (flow_.holding(operand) != Holding::apart || operand.shape() != operands[side][0].shape()) return {};
    }
  }
  if (operands[0].size() == 1) return sum;
  const char label = freshLabel(first);
  for (int side = 0; side < 2; ++side) first.labels[side].insert(1, 1, label);
  const Value left = stack(operands[0], 1);
  const Value right = stack(operands[1], 1);
  reserve(left);
  reserve(right);
  return contract(cat(first.labels[0], ",", first.labels[1], "->", first.labels[2]), left, right);
}

Value Clipper::byPosition(Value product, int side) const {
  const Node node = product.node();
  const Value x = product.input(side);
  const std::string summed = summedLabels(node);
  std::vector<int> order;
  for (const char label : summed) order.push_back(static_cast<int>(node.labels[side].find(label)));
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (!summed.contains(node.labels[side][axis])) order.push_back(axis);
  }
  const int64_t rows = elementCount(reducedSizes(*x.graph(), node));
  return reshape(permute(x, order),
                 {batch_, static_cast<int>(rows / batch_), static_cast<int>(elementCount(x.shape()) / rows)});
}

Value Clipper::squaresFromGrams(Value left, Value right, Value bound) {
  reserve(left);
  return max(sumForEach(left * right, batch_), 0) + (bound * kRoundingShare);
}

ExampleGradients Clipper::gradientsOf(Value gradient) {
  if (gradient.node().op == Op::scatterAdd) {
    const Value ids = gradient.input(1);
    const bool isSparse = elementCount(ids.shape()) / batch_ < gradient.size(0);
    if (isSparse && flow_.holding(ids) == Holding::apart) return gradientsOfTable(ids, gradient.input(0));
  }
  ExampleGradients each;
  Value sum = gradient;
  for (; sum.node().op == Op::reshape || sum.node().op == Op::permute; sum = sum.input(0)) {
    each.views.insert(each.views.begin(), sum.node());
  }
  if (const Value product = asOneProduct(sum)) {
    sum = product;
    const Value x = product.input(0);
    const Value dy = product.input(1);
    const auto size = [&](Value value) { return static_cast<double>(elementCount(value.shape())); };
    const auto rows = static_cast<double>(elementCount(reducedSizes(*sum.graph(), product.node())));
    const double positions = rows / batch_;
    // The groups of a convolution are in all three tensors, and each would need products of its own.
    const bool hasGroups = x.rank() + dy.rank() != product.rank() + (2 * sizeOf(summedLabels(product.node())));
    if (!hasGroups && positions * positions * (size(x) + size(dy)) / rows < kStoringCost * size(product)) {
      each.product = product;
      each.squares = squaresOf(x, batch_) * squaresOf(dy, batch_);
      reserve(x);
      if (positions == 1) return each;
      each.squares = squaresFromGrams(gram(byPosition(product, 0)), gram(byPosition(product, 1)), each.squares);
      return each;
    }
  }
  each.terms = flow_.terms(sum);
  each.squares = squaresOf(each.terms, batch_);
  reserve(each.terms);
  return each;
}

ExampleGradients Clipper::gradientsOfTable(Value ids, Value updates) {
  const auto positions = static_cast<int>(elementCount(ids.shape()) / batch_);
  ExampleGradients each{.squares = squaresOf(updates, batch_), .ids = ids, .updates = updates};
  if (positions == 1) return each;
  const Value isSameRow = equal(reshape(ids, {batch_, positions, 1}), reshape(ids, {batch_, 1, positions}));
  const auto values = static_cast<int>(elementCount(updates.shape()) / batch_ / positions);
  each.squares =
      squaresFromGrams(isSameRow, gram(reshape(updates, {batch_, positions, values})), each.squares * positions);
  return each;
}

Value clippedSum(const ExampleGradients& each, Value factors, Value weight) {
  if (each.ids) return scatterAdd(scaled(each.updates, factors), each.ids, weight.size(0));
  Value sum;
  if (each.terms) {
    sum = reduceSum(scaled(each.terms, factors), {0});
  } else {
    Node product = each.product.node();
    const Value x = each.product.input(0);
    if (!isStoredData(x)) product.inputs[0] = select(alongRows(factors, x), x, 0).id();
    product.inputs[1] = scaled(each.product.input(1), factors).id();
    sum = weight.graph()->add(std::move(product));
  }
  for (const Node& view : each.views) sum = view.op == Op::reshape ? reshape(sum, view.shape) : permute(sum, view.ints);
  return sum;
}

}  // namespace

ClippedSums clippedGradients(ExampleFlow& flow, Value loss, std::span<const Value> weights, Value maxNorm) {
  const std::vector<Value> totals = gradients(loss, weights);

  Clipper clipper(flow);
  std::vector<ExampleGradients> byExample(weights.size());
  Value squares = constant(*loss.graph(), 0, {flow.batch()});
  for (size_t i = 0; i < weights.size(); ++i) {
    if (flow.holding(totals[i]) == Holding::none) continue;
    byExample[i] = clipper.gradientsOf(totals[i]);
    squares = squares + byExample[i].squares;
  }

  // No comparison with a NaN holds.
  const Value factors = select(less(squares, 1e38), maxNorm / max(sqrt(squares) + kNormMargin, maxNorm), 0);
  ClippedSums clipped{.widest = clipper.widest};
  for (size_t i = 0; i < weights.size(); ++i) {
    clipped.sums.push_back(byExample[i].squares ? clippedSum(byExample[i], factors, weights[i]) : totals[i]);
  }
  return clipped;
}

}  // namespace hg
