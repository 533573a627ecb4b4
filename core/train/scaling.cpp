#include "train/scaling.h"

#include <array>

#include "graph/gradients.h"
#include "graph/ops.h"

namespace hg {
namespace {

/// What the largest gradient at the outputs becomes. Others may then be 2^11 times larger before they saturate, and
/// 2^19 times smaller before they lose any precision.
constexpr double kPeak = 32;
/// Keeps the scale finite when a batch is fitted exactly.
constexpr double kLeastPeak = 1e-18;

}  // namespace

std::vector<Value> scaledGradients(Value loss, Value penalty, Value outputs, std::span<const Value> weights) {
  const Value slope = stopGradient(gradients(loss, std::array{outputs})[0]);
  Value peak = abs(slope);
  while (peak.rank() > 0) peak = reduceMax(peak, {-1});
  const Value unit = max(peak, kLeastPeak) * (1 / kPeak);

  // Its gradient at the outputs is the loss's, scaled. Its value is never computed.
  Value scaled = sumAll(outputs * (slope / unit));
  if (penalty) scaled = scaled + (penalty / unit);
  std::vector<Value> slopes = gradients(scaled, weights);
  for (Value& each : slopes) each = each * unit;
  return slopes;
}

}  // namespace hg
