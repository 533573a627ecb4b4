#include "graph/example_flow.h"

#include <algorithm>
#include <utility>

#include "base/result.h"
#include "graph/ops.h"
#include "graph/scan.h"

namespace hg {
namespace {

Shape withFirst(int size, Shape shape) {
  shape.insert(shape.begin(), size);
  return shape;
}

/// From [batch * rows, ...] to [batch, rows, ...].
Value splitFirstAxis(Value x, int batch) {
  Shape shape = withFirst(batch, x.shape());
  shape[1] /= batch;
  return reshape(x, shape);
}

}  // namespace

ExampleFlow::ExampleFlow(std::span<const Value> roots)
    : graph_(roots[0].graph()), batch_(roots[0].size(0)), roots_(roots.begin(), roots.end()) {
  require(batch_ > 1, "only a batch of several shows where its examples are");
}

Holding ExampleFlow::holding(Value value) {
  judgeNewNodes();
  return holdings_[indexOf(value.id())];
}

/// A scan's state holds whatever is carried to it. When that turns out to be more, what follows it is judged again.
void ExampleFlow::judgeNewNodes() {
  while (sizeOf(holdings_) < graph_->size()) {
    const Value value{graph_, NodeId{sizeOf(holdings_)}};
    const Node& node = value.node();
    Holding own = std::ranges::count(roots_, value) > 0 ? Holding::apart : judge(node);
    if (node.op == Op::scanCarry && holdings_[indexOf(node.inputs[0])] != own) {
      // Zeros are also a sum, and a state that starts as them may be gathering one.
      const Node& initial = (*graph_)[(*graph_)[node.inputs[0]].inputs[0]];
      const bool isZero = initial.op == Op::constant && initial.value == 0;
      if (isZero && own == Holding::mixed && holdings_[indexOf(node.inputs[0])] == Holding::none) own = Holding::summed;
      holdings_.resize(indexOf(node.inputs[0]));
    }
    holdings_.push_back(own);
  }
}

Value ExampleFlow::firstMeeting(Value last) {
  for (int id = 0; id <= indexOf(last.id()); ++id) {
    if (const Value value{graph_, NodeId{id}}; holding(value) > Holding::apart) return value;
  }
  return {};
}

Holding ExampleFlow::judge(const Node& node) const {
  const auto count = [&](Holding wanted) {
    return std::ranges::count_if(node.inputs, [&](NodeId input) { return holdings_[indexOf(input)] == wanted; });
  };
  const auto sums = count(Holding::summed);
  const auto aparts = count(Holding::apart);
  if (count(Holding::mixed) > 0 || (sums > 0 && aparts > 0)) return Holding::mixed;
  if (sums == 0) return aparts > 0 ? judgeApart(node) : Holding::none;

  // The backward pass joins sums only with each other and with zeros.
  const auto isSum = [&](int i) { return holdings_[indexOf(node.inputs[i])] == Holding::summed; };
  bool isLinear =
      node.op >= Op::reshape && node.op <= Op::reduceSum && node.op != Op::gather && node.op != Op::scatterAdd;
  if (node.op == Op::add || node.op == Op::sub) isLinear = sums == 2;
  if (node.op == Op::mul || node.op == Op::contract) isLinear = sums == 1;
  if (node.op == Op::div) isLinear = !isSum(1);
  if (node.op == Op::select) isLinear = !isSum(0);
  return isLinear ? Holding::summed : Holding::mixed;
}

Holding ExampleFlow::judgeApart(const Node& node) const {
  const auto isApart = [&](int i) { return holdings_[indexOf(node.inputs[i])] == Holding::apart; };
  const auto only = [](bool holds) { return holds ? Holding::apart : Holding::mixed; };
  switch (node.op) {
    case Op::reshape:
      return only(!node.shape.empty() && node.shape[0] % batch_ == 0);
    case Op::permute:
      return only(node.ints[0] == 0);
    case Op::slice:
    case Op::pad:
      return only(node.shape[0] == (*graph_)[node.inputs[0]].shape[0] && node.strides[0] == Stride{});
    case Op::pick:
    case Op::concat:
    case Op::scanInput:
    case Op::scanOutput:
    case Op::reduceMax:
    case Op::argmax:
      return only(node.ints[0] != 0);
    case Op::unfold:
    case Op::fold:
      return only(std::ranges::count(node.windows, 0, &Window::axis) == 0);
    case Op::gather:
      return only(!isApart(0));
    case Op::scatterAdd:
      return isApart(0) ? Holding::summed : Holding::mixed;
    case Op::reduceSum:
      return node.ints[0] == 0 ? Holding::summed : Holding::apart;
    case Op::contract: {
      const char label = node.labels[isApart(0) ? 0 : 1][0];
      if (isApart(1) && node.labels[1][0] != label) return Holding::mixed;
      if (node.labels[2].contains(label)) return only(node.labels[2][0] == label);
      return node.labels[0][0] == node.labels[1][0] ? Holding::summed : Holding::mixed;
    }
    default:
      return only(isElementwise(node.op) || node.op == Op::broadcast || node.op == Op::scanState ||
                  node.op == Op::scanCarry);
  }
}

Value ExampleFlow::terms(Value sum) {
  require(holding(sum) == Holding::summed, "only a sum has terms");
  const std::vector<bool> isNeeded = graph_->live({sum.id()});
  terms_.resize(isNeeded.size());
  for (int id = 0; id < sizeOf(isNeeded); ++id) {
    if (!isNeeded[id] || holdings_[id] != Holding::summed || terms_[id]) continue;
    const Node node = (*graph_)[NodeId{id}];
    const bool isFirst = std::ranges::none_of(node.inputs, [&](NodeId input) { return !!terms_[indexOf(input)]; });
    terms_[id] = isFirst && node.op != Op::scanState ? splitSum(node) : followTerms(node);
  }
  return terms_[indexOf(sum.id())];
}

/// A sum over the first axis, changed so that it keeps the batch and sums over each example's rows.
Value ExampleFlow::splitSum(Node node) {
  const auto input = [&](int i) { return Value{graph_, node.inputs[i]}; };
  if (node.op == Op::reduceSum) {
    for (int& axis : node.ints) ++axis;
    return reduceSum(splitFirstAxis(input(0), batch_), node.ints);
  }
  if (node.op == Op::scatterAdd) {
    const int rows = node.shape[0];
    const Value indices = splitFirstAxis(input(1), batch_);
    const Value ownRows = indices + (iota(*graph_, indices.shape(), 0) * rows);
    return reshape(scatterAdd(splitFirstAxis(input(0), batch_), ownRows, batch_ * rows), withFirst(batch_, node.shape));
  }
  if (input(0).size(0) == batch_) {
    return contract(cat(node.labels[0], ",", node.labels[1], "->", node.labels[0].substr(0, 1), node.labels[2]),
                    input(0), input(1));
  }
  const std::string label(1, freshLabel(node));
  return contract(cat(label, node.labels[0], ",", label, node.labels[1], "->", label, node.labels[2]),
                  splitFirstAxis(input(0), batch_), splitFirstAxis(input(1), batch_));
}

/// The same operation on each example's terms, with a new first axis.
Value ExampleFlow::followTerms(Node node) {
  const bool isProduct = node.op == Op::contract;
  const char label = isProduct ? freshLabel(node) : ' ';
  for (int i = 0; i < sizeOf(node.inputs); ++i) {
    const Value input{graph_, node.inputs[i]};
    const Value terms = terms_[indexOf(input.id())];
    if (isProduct && !terms) continue;
    node.inputs[i] = (terms ? terms : broadcast(input, withFirst(batch_, input.shape()))).id();
    if (isProduct) node.labels[i].insert(0, 1, label);
  }
  node.shape = withFirst(batch_, node.shape);
  if (isProduct) node.labels[2].insert(0, 1, label);
  if (node.op == Op::reshape) return reshape({graph_, node.inputs[0]}, node.shape);
  if (node.op == Op::scanState) return scanState(node.scan, {graph_, node.inputs[0]});
  // The second number of a pick is a position.
  for (int i = 0; i < (node.op == Op::pick ? 1 : sizeOf(node.ints)); ++i) ++node.ints[i];
  if (node.op == Op::permute) node.ints.insert(node.ints.begin(), 0);
  if (!node.strides.empty()) node.strides.insert(node.strides.begin(), Stride{});
  for (Window& window : node.windows) ++window.axis;
  return graph_->add(std::move(node));
}

}  // namespace hg
