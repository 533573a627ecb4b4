#include "nn/activations.h"

#include <array>

#include "graph/ops.h"

namespace hg {
namespace {

Value relu(Value x) { return max(x, 0); }

/// The tanh form, written with (1 + tanh(u)) / 2 = sigmoid(2u).
Value gelu(Value x) {
  constexpr double kScale = 1.5957691216057308;  // 2 sqrt(2 / pi)
  return x * sigmoid(x * (kScale + (x * x * (kScale * 0.044715))));
}

constexpr std::array kActivations{
    Activation{.name = "relu", .apply = relu, .rectifies = true},
    Activation{.name = "sigmoid", .apply = sigmoid},
    Activation{.name = "tanh", .apply = tanh},
    Activation{.name = "gelu", .apply = gelu, .rectifies = true},
};

}  // namespace

std::span<const Activation> activations() { return kActivations; }

}  // namespace hg
