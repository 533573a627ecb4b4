// A contraction as MatMul or Gemm, which every runtime makes fast, as it does not Einsum.
#include <algorithm>

#include "formats/onnx/labels.h"
#include "formats/onnx/translator.h"

namespace hg::onnx {
namespace {

/// An operand's labels, in the order that it is held in.
std::string heldLabels(const Translator& t, Value product, int side) {
  const Value x = product.input(side);
  std::string labels;
  for (const int axis : t.held(x).order(x.rank())) labels += product.node().labels[side][axis];
  return labels;
}

/// `bias` may be given for a product of two matrices.
Tensor multiply(Translator& t, Value y, Value bias) {
  const std::vector<std::string>& labels = y.node().labels;
  const ProductLabels parts(heldLabels(t, y, 0), heldLabels(t, y, 1), labels[2]);
  // With no stacks the rows may keep several axes, and the other operand is one matrix.
  const auto groupsOf = [&](int side, const std::string& rows, const std::string& columns) {
    const std::string& own = labels[side];
    const bool keepsRows = side != 1 && parts.stacks.empty() && !rows.empty();
    std::vector<Axes> groups = apart(axesOf(keepsRows ? rows : parts.stacks, own));
    if (!keepsRows) groups.push_back(axesOf(rows, own));
    groups.push_back(axesOf(columns, own));
    return groups;
  };
  const Name left = t.merged(y.input(0), groupsOf(0, parts.rows, parts.inner));
  const Name right = t.merged(y.input(1), groupsOf(1, parts.inner, parts.columns));
  const Name name =
      bias ? t.writer.node("Gemm", {left, right, t.whole(bias).name}) : t.writer.node("MatMul", {left, right});
  return t.split(name, y, groupsOf(2, parts.rows, parts.columns));
}

/// The weight that `spread` repeats along all but the last axis, if there is one.
Value biasOf(Value spread) {
  Value x = spread;
  while (x.node().op == Op::broadcast || x.node().op == Op::reshape) {
    x = x.input(0);
    if (x.rank() == 0 || x.size(-1) != spread.size(-1) || elementCount(x.shape()) != x.size(-1)) return {};
  }
  return x.node().op == Op::input && x.rank() == 1 && x != spread ? x : Value{};
}

bool isMatrixProduct(const Node& node) {
  const std::vector<std::string>& labels = node.labels;
  const ProductLabels parts(labels[0], labels[1], labels[2]);
  return parts.rows.size() == 1 && parts.columns.size() == 1 && labels[2] == parts.rows + parts.columns;
}

/// A product plus a bias. A grouped convolution's groups are joined to its channels in between.
std::optional<Rule> biasedRule(Value y) {
  const Value bias = y.rank() > 1 ? biasOf(y.input(1)) : Value{};
  const Value before = y.input(0);
  const Value product = before.node().op == Op::reshape ? before.input(0) : before;
  if (!bias || product.node().op != Op::contract) return {};
  if (std::optional<Rule> rule = convolutionRule(product, y, bias)) return rule;
  if (product != before || !isMatrixProduct(product.node())) return {};
  return Rule{{product.input(0), product.input(1), bias}, [=](Translator& t) { return multiply(t, product, bias); }};
}

}  // namespace

std::optional<Rule> productRule(Value y) {
  if (y.node().op == Op::add) return biasedRule(y);
  if (y.node().op != Op::contract) return {};
  if (std::optional<Rule> rule = convolutionRule(y, y, {})) return rule;
  return Rule{{y.input(0), y.input(1)}, [y](Translator& t) { return multiply(t, y, {}); }};
}

}  // namespace hg::onnx
