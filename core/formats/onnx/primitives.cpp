// The ONNX form of each primitive but the views and the contraction.
#include <algorithm>

#include "base/result.h"
#include "formats/onnx/translator.h"

namespace hg::onnx {
namespace {

const char* operatorOf(Op op) {
  // clang-format off
  switch (op) {
    case Op::add:     return "Add";
    case Op::sub:     return "Sub";
    case Op::mul:     return "Mul";
    case Op::div:     return "Div";
    case Op::max:     return "Max";
    case Op::less:    return "Less";
    case Op::equal:   return "Equal";
    case Op::select:  return "Where";
    case Op::floor:   return "Floor";
    case Op::exp:     return "Exp";
    case Op::log:     return "Log";
    case Op::sqrt:    return "Sqrt";
    case Op::tanh:    return "Tanh";
    case Op::sigmoid: return "Sigmoid";
    default:          return "Identity";
  }
  // clang-format on
}

std::vector<Value> inputsOf(Value y) {
  std::vector<Value> inputs;
  for (const NodeId id : y.node().inputs) inputs.push_back({y.graph(), id});
  return inputs;
}

/// The operands are arranged like the largest, and ONNX broadcasts them.
Tensor elementwise(Translator& t, Value y) {
  const Op op = y.node().op;
  const std::vector<Value> inputs = inputsOf(y);
  const Value largest = *std::ranges::max_element(inputs, {}, [&](Value x) { return elementCount(t.held(x).sizes); });
  const Axes order = t.held(largest).order(y.rank());

  Tensor result{.type = op == Op::less || op == Op::equal ? DataType::boolean : DataType::float32};
  std::vector<Name> names;
  for (const Value x : inputs) {
    const DataType type = op == Op::select && names.empty() ? DataType::boolean : DataType::float32;
    const Tensor operand = arranged(t.writer, t.as(type, x), order, false);
    names.push_back(operand.name);
    const int rank = std::max(sizeOf(result.sizes), sizeOf(operand.sizes));
    result.sizes.insert(result.sizes.begin(), rank - sizeOf(result.sizes), 1);
    for (int i = rank - 1, own = sizeOf(operand.sizes) - 1; own >= 0; --i, --own) {
      result.sizes[i] = std::max(result.sizes[i], operand.sizes[own]);
    }
  }
  result.axes.assign(order.end() - sizeOf(result.sizes), order.end());
  result.name = t.writer.node(operatorOf(op), names);
  return result;
}

Tensor positions(Translator& t, Value y) {
  Writer& writer = t.writer;
  const int axis = y.node().ints[0];
  const Name end = writer.cast(writer.reshape(t.sizeOfAxis(y.size(axis)), {1}, {}), DataType::float32);
  return {writer.node("Range", {writer.scalar(0), end, writer.scalar(1)}), {y.size(axis)}, {axis}};
}

/// The axes of a reduction's input that it keeps, in `order`, as axes of its result.
Axes keptAxes(const Axes& order, const Axes& removed) {
  Axes kept;
  for (const int axis : order) {
    const auto below = std::ranges::count_if(removed, [&](int other) { return other < axis; });
    if (std::ranges::count(removed, axis) == 0) kept.push_back(axis - static_cast<int>(below));
  }
  return kept;
}

Tensor reduction(Translator& t, Value y) {
  const Node& node = y.node();
  const Tensor x = t.whole(y.input(0));
  Axes axes;
  for (const int axis : node.ints) axes.push_back(x.position(axis));
  const Name name = node.op == Op::reduceSum
                        ? t.writer.node("ReduceSum", {x.name, t.writer.integers(axes)}, {{"keepdims", 0}})
                        : t.writer.node("ReduceMax", {x.name}, {{"axes", axes}, {"keepdims", 0}});
  return heldAs(name, y.shape(), keptAxes(x.axes, node.ints));
}

Tensor firstMaximum(Translator& t, Value y) {
  const Axes& removed = y.node().ints;
  std::vector<Axes> groups{removed};
  for (const int axis : firstAxes(y.input(0).rank())) {
    if (std::ranges::count(removed, axis) == 0) groups.push_back({axis});
  }
  const Name name = t.writer.node("ArgMax", {t.merged(y.input(0), groups)}, {{"axis", 0}, {"keepdims", 0}});
  return heldAs(name, y.shape(), firstAxes(y.rank()), DataType::int64);
}

Tensor translate(Translator& t, Value y) {
  const Node& node = y.node();
  if (node.op == Op::stopGradient) return t.held(y.input(0));
  if (isElementwise(node.op)) return elementwise(t, y);
  switch (node.op) {
    case Op::constant:
    case Op::step:  // A file runs one step, the first.
      return {t.writer.scalar(node.value)};
    case Op::iota:
      return positions(t, y);
    case Op::reduceSum:
    case Op::reduceMax:
      return reduction(t, y);
    case Op::argmax:
      return firstMaximum(t, y);
    default:
      return translateView(t, y);
  }
}

}  // namespace

Rule primitiveRule(Value y) {
  require(y.node().op != Op::input, "each input of a translated graph is bound");
  return {inputsOf(y), [y](Translator& t) { return translate(t, y); }};
}

}  // namespace hg::onnx
