#include "model/activations.h"

#include <array>

#include "graph/ops.h"

namespace hg {
namespace {

constexpr float kJustBelowSix = 6 - 0x1p-21F;

Value relu(Value x) { return max(x, 0); }

/// The tanh form, written with (1 + tanh(u)) / 2 = sigmoid(2u).
Value gelu(Value x) {
  constexpr double kScale = 1.5957691216057308;  // 2 sqrt(2 / pi)
  return x * sigmoid(x * (kScale + (x * x * (kScale * 0.044715))));
}

// At its kinks, each of these has the slope that PyTorch gives it.
Value leakyRelu(Value x) { return select(less(0, x), x, x * 0.01); }
Value silu(Value x) { return x * sigmoid(x); }
Value relu6(Value x) { return select(less(kJustBelowSix, x), 6, max(x, 0)); }
Value hardSigmoid(Value x) { return relu6(x + 3) * (1.0 / 6); }
Value hardSwish(Value x) { return x * hardSigmoid(x); }

/// The side that is not taken must not overflow, or its gradient would be zero times infinity.
Value elu(Value x) {
  const Value isPositive = less(0, x);
  return select(isPositive, x, exp(select(isPositive, 0, x)) - 1);
}

constexpr std::array kActivations{
    Activation{.name = "relu", .apply = relu, .rectifies = true},
    Activation{.name = "sigmoid", .apply = sigmoid},
    Activation{.name = "tanh", .apply = tanh},
    Activation{.name = "gelu", .apply = gelu, .rectifies = true},
    Activation{.name = "leakyRelu", .apply = leakyRelu, .rectifies = true},
    Activation{.name = "silu", .apply = silu, .rectifies = true},
    Activation{.name = "elu", .apply = elu, .rectifies = true},
    Activation{.name = "relu6", .apply = relu6, .rectifies = true},
    Activation{.name = "hardSigmoid", .apply = hardSigmoid},
    Activation{.name = "hardSwish", .apply = hardSwish, .rectifies = true},
};

}  // namespace

std::span<const Activation> activations() { return kActivations; }

}  // namespace hg
