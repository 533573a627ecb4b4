// The operations that work on each element alone. Their inputs broadcast as in NumPy.
#include <algorithm>
#include <array>
#include <cmath>

#include "graph/ops.h"
#include "model/custom/call.h"
#include "model/custom/operations.h"

namespace hg {
namespace {

/// The inputs with equal ranks, so that their hidden axes line up.
Result<std::vector<Value>> aligned(Call& call) {
  Shape common;
  for (const Term& input : call.inputs) {
    const Shape own = input.shape();
    if (own.size() > common.size()) common.insert(common.begin(), own.size() - common.size(), 1);
    for (size_t i = 0; i < own.size(); ++i) {
      int& size = common[common.size() - own.size() + i];
      if (size != own[i] && size != 1 && own[i] != 1) {
        return call.refuse("the shapes ", common, " and ", own, " do not broadcast; counting from the last ",
                           "axis, make each pair of sizes equal, or one of them 1");
      }
      size = std::max(size, own[i]);
    }
  }
  HG_TRY(call.pairAxes());
  std::vector<Value> values;
  for (const Term& input : call.inputs) {
    Shape own = input.shape();
    own.insert(own.begin(), common.size() - own.size(), 1);
    values.push_back(input.reshaped(own));
  }
  return values;
}

template <Value (*apply)(Value)>
Result<Value> ofOne(Call& call) {
  call.result.lengths = call.inputs[0].lengths;
  return apply(call.inputs[0].value);
}

template <Value (*apply)(Value, Value)>
Result<Value> ofTwo(Call& call) {
  const std::vector<Value> x = HG_TRY(aligned(call));
  return apply(x[0], x[1]);
}

Result<Value> choose(Call& call) {
  const std::vector<Value> x = HG_TRY(aligned(call));
  return select(x[0], x[1], x[2]);
}

/// max(x, 0) + log(1 + exp(-|x|)). One comparison decides both kinks, so that they cancel at zero.
Value softplus(Value x) {
  const Value isPositive = less(0, x);
  const Value tail = exp(select(isPositive, -x, x));
  // 1 + tail would round away the digits of a small tail, so that takes the logarithm's series.
  return select(isPositive, x, 0) + select(less(tail, 0.005), tail * (1 - (tail * 0.5)), log(1 + tail));
}

Result<Value> power(Call& call) {
  const double exponent = call.traced->exponent;
  call.result.lengths = call.inputs[0].lengths;
  Value x = call.inputs[0].value;
  Value y = constant(*x.graph(), 1, x.shape());
  if (exponent == std::floor(exponent)) {
    for (int bits = static_cast<int>(std::abs(exponent)); bits > 0; bits /= 2, x = x * x) {
      if (bits % 2 == 1) y = y * x;
    }
  } else {
    // The logarithm never sees a zero, whose gradient would be NaN.
    const Value isZero = equal(x, 0);
    y = select(isZero, 0, exp(log(select(isZero, 1, x)) * std::abs(exponent)));
  }
  return exponent < 0 ? 1 / y : y;
}

constexpr std::array kOperations{
    Operation{"add", 2, 2, ofTwo<(operator+)>, 0, [](double a, double b) { return a + b; }},
    Operation{"sub", 2, 2, ofTwo<(operator-)>, 0, [](double a, double b) { return a - b; }},
    Operation{"mul", 2, 2, ofTwo<(operator*)>, 0, [](double a, double b) { return a * b; }},
    Operation{"div", 2, 2, ofTwo<(operator/)>, 0, [](double a, double b) { return a / b; }},
    Operation{"floor", 1, 1, ofOne<floor>, 0, [](double a, double) { return std::floor(a); }},
    Operation{"maximum", 2, 2, ofTwo<max>},
    Operation{"minimum", 2, 2, ofTwo<min>},
    Operation{"less", 2, 2, ofTwo<less>},
    Operation{"equal", 2, 2, ofTwo<equal>},
    Operation{"select", 3, 3, choose},
    Operation{"abs", 1, 1, ofOne<abs>},
    Operation{"exp", 1, 1, ofOne<exp>},
    Operation{"log", 1, 1, ofOne<log>},
    Operation{"sqrt", 1, 1, ofOne<sqrt>},
    Operation{"tanh", 1, 1, ofOne<tanh>},
    Operation{"sigmoid", 1, 1, ofOne<sigmoid>},
    Operation{"softplus", 1, 1, ofOne<softplus>},
    Operation{"pow", 1, 1, power, kExponent},
    Operation{"stopGradient", 1, 1, ofOne<stopGradient>},
};

}  // namespace

std::span<const Operation> elementwiseOperations() { return kOperations; }

}  // namespace hg
