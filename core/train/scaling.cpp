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

std::vector<Value> scaledGradients(const Objective& objective, std::span<const Value> weights) {
  const auto gradientAtSource = [](const LossPart& part) {
    return stopGradient(gradients(part.weighted, std::array{part.source})[0]);
  };
  Value largest;
  for (const LossPart& part : objective.parts) {
    if (!part.mean) continue;
    Value peak = abs(gradientAtSource(part));
    while (peak.rank() > 0) peak = reduceMax(peak, {-1});
    largest = largest ? max(largest, peak) : peak;
  }
  const Value unit = max(largest, kLeastPeak) * (1 / kPeak);

  // Its gradient at the outputs is the loss's, scaled. Its value is never computed.
  Value scaled = objective.penalty ? objective.penalty / unit : Value{};
  for (const LossPart& part : objective.parts) {
    if (!part.mean) continue;
    const Value term = sumAll(part.source * (gradientAtSource(part) / unit));
    scaled = scaled ? term + scaled : term;
  }
  std::vector<Value> results = gradients(scaled, weights);
  for (Value& each : results) each = each * unit;
  return results;
}

}  // namespace hg
