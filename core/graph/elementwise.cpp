// The sources and elementwise primitives of ops.h.
#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "base/result.h"
#include "graph/ops.h"

namespace hg {
namespace {

bool isConstant(Value x, float value) { return x.node().op == Op::constant && x.node().value == value; }

/// The operands as values of one shape.
std::vector<Value> align(std::initializer_list<Operand> operands) {
  Graph* graph = nullptr;
  Shape shape;
  for (const Operand& operand : operands) {
    if (!operand.value) continue;
    graph = operand.value.graph;
    const Shape own = operand.value.shape();
    if (own.size() > shape.size()) shape.insert(shape.begin(), own.size() - shape.size(), 1);
    const size_t skipped = shape.size() - own.size();
    for (size_t i = 0; i < own.size(); i++) shape[skipped + i] = std::max(shape[skipped + i], own[i]);
  }
  require(graph != nullptr, "an elementwise operation has a tensor operand");
  std::vector<Value> values;
  for (const Operand& operand : operands) {
    values.push_back(operand.value ? broadcast(operand.value, shape) : constant(*graph, operand.number, shape));
  }
  return values;
}

Value elementwise(Op op, const std::vector<Value>& values) {
  Node node{.op = op, .shape = values[0].shape()};
  for (const Value value : values) node.inputs.push_back(value.id);
  return values[0].graph->add(node);
}

}  // namespace

Value constant(Graph& graph, float value, const Shape& shape) {
  require(!std::isnan(value), "a constant is a number");
  return graph.add({.op = Op::constant, .shape = shape, .value = value});
}

Value iota(Graph& graph, const Shape& shape, int axis) {
  return graph.add({.op = Op::iota, .shape = shape, .ints = {axisOf(axis, shape)}});
}

Value stepIndex(Graph& graph) { return graph.add({.op = Op::step}); }

Value operator+(Operand a, Operand b) {
  const std::vector<Value> x = align({a, b});
  if (isConstant(x[0], 0)) return x[1];
  return isConstant(x[1], 0) ? x[0] : elementwise(Op::add, x);
}

Value operator-(Operand a, Operand b) {
  const std::vector<Value> x = align({a, b});
  return isConstant(x[1], 0) ? x[0] : elementwise(Op::sub, x);
}

Value operator*(Operand a, Operand b) {
  const std::vector<Value> x = align({a, b});
  if (isConstant(x[0], 1)) return x[1];
  return isConstant(x[1], 1) ? x[0] : elementwise(Op::mul, x);
}

Value operator/(Operand a, Operand b) {
  const std::vector<Value> x = align({a, b});
  return isConstant(x[1], 1) ? x[0] : elementwise(Op::div, x);
}

Value operator-(Value a) { return a * -1.0; }
Value max(Operand a, Operand b) { return elementwise(Op::max, align({a, b})); }

Value min(Operand a, Operand b) {
  const std::vector<Value> x = align({a, b});
  return -max(-x[0], b.value ? Operand(-x[1]) : Operand(-b.number));
}

Value less(Operand a, Operand b) { return elementwise(Op::less, align({a, b})); }
Value equal(Operand a, Operand b) { return elementwise(Op::equal, align({a, b})); }
Value select(Value condition, Operand a, Operand b) { return elementwise(Op::select, align({condition, a, b})); }
// In this form the gradient at zero is zero, as in PyTorch.
Value abs(Value x) { return max(x, 0.0) + max(-x, 0.0); }
Value floor(Value x) { return elementwise(Op::floor, {x}); }
Value exp(Value x) { return elementwise(Op::exp, {x}); }
Value log(Value x) { return elementwise(Op::log, {x}); }
Value sqrt(Value x) { return elementwise(Op::sqrt, {x}); }
Value tanh(Value x) { return elementwise(Op::tanh, {x}); }
Value sigmoid(Value x) { return elementwise(Op::sigmoid, {x}); }
Value stopGradient(Value x) { return elementwise(Op::stopGradient, {x}); }

}  // namespace hg
