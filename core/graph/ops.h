// The primitives, with their shape rules. A broken rule is a bug in the caller and stops the program, so code that
// takes shapes from users checks them first. A negative axis counts from the end.
#pragma once

#include <concepts>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "graph/graph.h"

namespace hg {

/// An axis counted from the start.
int axisOf(int axis, const Shape& shape);

Value constant(Graph& graph, float value, const Shape& shape = {});
/// Each element's position along an axis.
Value iota(Graph& graph, const Shape& shape, int axis);
/// A scalar that counts the steps of one run from zero. It picks a step's row from a table made by the host.
Value stepIndex(Graph& graph);

/// add, sub, mul, div, max, less or equal, of two values or of a value and a number. Values broadcast as in NumPy.
Value binary(Op op, Value a, Value b);
Value binary(Op op, Value a, double b);
Value binary(Op op, double a, Value b);

template <class A, class B>
concept Operands = (std::same_as<A, Value> && (std::same_as<B, Value> || std::is_arithmetic_v<B>)) ||
                   (std::is_arithmetic_v<A> && std::same_as<B, Value>);

// clang-format off
template <class A, class B> requires Operands<A, B> Value operator+(A a, B b) { return binary(Op::add, a, b); }
template <class A, class B> requires Operands<A, B> Value operator-(A a, B b) { return binary(Op::sub, a, b); }
template <class A, class B> requires Operands<A, B> Value operator*(A a, B b) { return binary(Op::mul, a, b); }
template <class A, class B> requires Operands<A, B> Value operator/(A a, B b) { return binary(Op::div, a, b); }
inline Value operator-(Value a) { return a * -1.0; }
/// On a tie the gradient goes to b, so max(x, 0) is ReLU. A NaN in a stays NaN.
template <class A, class B> requires Operands<A, B> Value max(A a, B b) { return binary(Op::max, a, b); }
template <class A, class B> requires Operands<A, B> Value min(A a, B b) { return -max(-a, -b); }
/// 1 where the comparison holds, else 0.
template <class A, class B> requires Operands<A, B> Value less(A a, B b) { return binary(Op::less, a, b); }
template <class A, class B> requires Operands<A, B> Value equal(A a, B b) { return binary(Op::equal, a, b); }
// clang-format on
/// a where the condition is not zero, else b. A NaN on the other side does not leak.
Value select(Value condition, Value a, Value b);
Value select(Value condition, Value a, double b);
Value select(Value condition, double a, Value b);
Value select(Value condition, double a, double b);
Value abs(Value x);
Value floor(Value x);
Value exp(Value x);
Value log(Value x);
Value sqrt(Value x);
Value tanh(Value x);
Value sigmoid(Value x);
Value stopGradient(Value x);

Value reshape(Value x, const Shape& shape);
/// Axis i of the result is axis order[i] of x.
Value permute(Value x, const std::vector<int>& order);
Value broadcast(Value x, const Shape& shape);
Value slice(Value x, const Shape& shape, const std::vector<Stride>& strides);
Value slice(Value x, int axis, int start, int size);
/// The adjoint of slice: x is laid into a larger tensor, with gaps where a step is above 1.
Value pad(Value x, const Shape& shape, const std::vector<Stride>& strides, float filling = 0);
/// One position of an axis, without that axis.
Value pick(Value x, int axis, int position);
Value concat(std::span<const Value> parts, int axis);
/// Joins equal shapes along a new axis: the inverse of picking every position.
Value stack(std::span<const Value> parts, int axis);

/// Sliding windows, never stored. Each window's axis becomes its positions, and its taps are appended as a new axis:
/// [n, h, w, c] gives [n, oh, ow, c, kh, kw]. Taps outside x read the filling.
Value unfold(Value x, const std::vector<Window>& windows, float filling = 0);
/// The adjoint of unfold: sums the taps back into `shape`. Folding a contraction gives a contraction over an unfolded
/// operand, so neither a convolution's input gradient nor a transposed convolution stores its windows.
Value fold(Value x, const Shape& shape, const std::vector<Window>& windows);
/// Rows of a table: [rows, ...] and whole-number indices [...i] give [...i, ...]. Indices are clamped to the table.
Value gather(Value table, Value indices);
/// The adjoint of gather: adds each of the updates, [...i, ...], to the row that its index names. Gives [rows, ...].
Value scatterAdd(Value updates, Value indices, int rows);

Value reduceSum(Value x, std::vector<int> axes, bool keepAxes = false);
Value reduceMax(Value x, std::vector<int> axes, bool keepAxes = false);
/// The row-major position, within the axes, of the first maximum.
Value argmax(Value x, std::vector<int> axes, bool keepAxes = false);
/// The sum of every element, as a scalar.
Value sumAll(Value x);

/// A matrix product over labelled axes, such as "mk,kn->mn", or "nhwcyx,yxco->nhwo" for a convolution. Every label
/// appears in at least two of the three places, and never twice in one.
Value contract(std::string_view formula, Value a, Value b);
/// [..., k] times [k, n].
Value matmul(Value a, Value b);

/// The labels that a contraction sums over, in the order of its first operand.
std::string summedLabels(const Node& contraction);
/// A label that a contraction does not use.
char freshLabel(const Node& contraction);
/// The sizes of the axes that a reduction or a contraction removes.
Shape reducedSizes(const Graph& graph, const Node& node);

}  // namespace hg
