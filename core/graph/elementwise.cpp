// The sources and elementwise primitives of ops.h.
#include <algorithm>
#include <cmath>
#include <utility>

#include "base/result.h"
#include "graph/ops.h"

namespace hg {
namespace {

bool isConstant(Value x, float value) { return x.node().op == Op::constant && x.node().value == value; }

Value number(Value beside, double value) {
  return constant(*beside.graph(), static_cast<float>(value), beside.shape());
}

/// The operands, broadcast to one shape.
std::vector<Value> align(std::vector<Value> operands) {
  Shape shape;
  for (const Value operand : operands) {
    const Shape& own = operand.shape();
    if (own.size() > shape.size()) shape.insert(shape.begin(), own.size() - shape.size(), 1);
    const size_t skipped = shape.size() - own.size();
    for (size_t i = 0; i < own.size(); i++) shape[skipped + i] = std::max(shape[skipped + i], own[i]);
  }
  for (Value& operand : operands) operand = broadcast(operand, shape);
  return operands;
}

Value elementwise(Op op, const std::vector<Value>& values) {
  Node node{.op = op, .shape = values[0].shape()};
  for (const Value value : values) node.inputs.push_back(value.id());
  return values[0].graph()->add(std::move(node));
}

Value unary(Op op, Value x) { return elementwise(op, {x}); }

}  // namespace

Value constant(Graph& graph, float value, const Shape& shape) {
  require(!std::isnan(value), "a constant is a number");
  return graph.add({.op = Op::constant, .shape = shape, .value = value});
}

Value iota(Graph& graph, const Shape& shape, int axis) {
  return graph.add({.op = Op::iota, .shape = shape, .ints = {axisOf(axis, shape)}});
}

Value stepIndex(Graph& graph) { return graph.add({.op = Op::step}); }

Value binary(Op op, Value a, Value b) {
  const std::vector<Value> x = align({a, b});
  const float identity = op == Op::add || op == Op::sub ? 0 : 1;
  if ((op == Op::add || op == Op::mul) && isConstant(x[0], identity)) return x[1];
  return op <= Op::div && isConstant(x[1], identity) ? x[0] : elementwise(op, x);
}

Value binary(Op op, Value a, double b) { return binary(op, a, number(a, b)); }
Value binary(Op op, double a, Value b) { return binary(op, number(b, a), b); }

Value select(Value condition, Value a, Value b) { return elementwise(Op::select, align({condition, a, b})); }
Value select(Value condition, Value a, double b) { return select(condition, a, number(a, b)); }
Value select(Value condition, double a, Value b) { return select(condition, number(b, a), b); }
Value select(Value condition, double a, double b) { return select(condition, number(condition, a), b); }
// In this form the gradient at zero is zero, as in PyTorch.
Value abs(Value x) { return max(x, 0.0) + max(-x, 0.0); }
Value floor(Value x) { return unary(Op::floor, x); }
Value exp(Value x) { return unary(Op::exp, x); }
Value log(Value x) { return unary(Op::log, x); }
Value sqrt(Value x) { return unary(Op::sqrt, x); }
Value tanh(Value x) { return unary(Op::tanh, x); }
Value sigmoid(Value x) { return unary(Op::sigmoid, x); }
Value stopGradient(Value x) { return unary(Op::stopGradient, x); }

}  // namespace hg
