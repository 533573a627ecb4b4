#include "nn/losses.h"

#include <array>

#include "graph/ops.h"

namespace hg {
namespace {

/// exp(x) for x <= 0, with no gradient below e^-25. Float32 cannot see so little beside 1, and the squares of such
/// gradients are denormal, which wasm computes a hundred times more slowly.
Value expWithoutTail(Value x) { return exp(max(x, -25)); }

Value rowMean(Value x) { return reduceSum(x, {1}) * (1.0 / x.size(1)); }

/// Logits whose largest is zero. The shift cancels in a softmax, so it needs no gradient.
Value shiftToZero(Value logits) { return logits - stopGradient(reduceMax(logits, {1}, true)); }

Value crossEntropy(Value logits, Value labels) {
  const Value shifted = shiftToZero(logits);
  const Value isLabel = equal(iota(*logits.graph, logits.shape(), 1), labels);
  return log(reduceSum(expWithoutTail(shifted), {1})) - reduceSum(select(isLabel, shifted, 0), {1});
}

Value softmax(Value logits) {
  const Value exponentials = exp(shiftToZero(logits));
  return exponentials / reduceSum(exponentials, {1}, true);
}

Value picksLabel(Value logits, Value labels) { return equal(argmax(logits, {1}), reshape(labels, {labels.size(0)})); }

/// max(z, 0) - z y + log(1 + exp(-|z|)). One comparison decides both kinks, so that they cancel at z = 0.
Value binaryCrossEntropy(Value logits, Value targets) {
  const Value isPositive = less(0, logits);
  const Value minusMagnitude = select(isPositive, -logits, logits);
  return rowMean((logits * (isPositive - targets)) + log(1 + expWithoutTail(minusMagnitude)));
}

Value picksSide(Value logits, Value targets) { return rowMean(equal(less(0, logits), less(0.5, targets))); }

Value meanSquaredError(Value outputs, Value targets) {
  const Value error = outputs - targets;
  return rowMean(error * error);
}

Value identity(Value outputs) { return outputs; }

constexpr std::array kLosses{
    Loss{"crossEntropy", TargetKind::label, crossEntropy, softmax, picksLabel},
    Loss{"binaryCrossEntropy", TargetKind::probability, binaryCrossEntropy, sigmoid, picksSide},
    Loss{"mse", TargetKind::value, meanSquaredError, identity},
};

}  // namespace

std::span<const Loss> losses() { return kLosses; }

}  // namespace hg
