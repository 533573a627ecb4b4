#include "data/image/levels.h"

#include <algorithm>
#include <cmath>

namespace hg::image {
namespace {

constexpr int kDeepest = 65'535;
constexpr double kNarrow = 0.25;

uint8_t byteOf(double value) { return static_cast<uint8_t>(std::clamp(std::round(value), 0.0, 255.0)); }

/// The range that is left without `spare` values at each end.
Levels trimmed(std::span<const int> counts, int spare) {
  Levels levels{0, kDeepest};
  for (int seen = counts[0]; seen <= spare && levels.low < kDeepest;) seen += counts[++levels.low];
  for (int seen = counts[kDeepest]; seen <= spare && levels.high > 0;) seen += counts[--levels.high];
  return levels;
}

}  // namespace

Levels measureLevels(std::span<const uint16_t> rgba) {
  std::vector<int> counts(kDeepest + 1);
  for (size_t i = 0; i < rgba.size(); ++i) counts[rgba[i]] += i % 4 < 3 ? 1 : 0;
  const Levels most = trimmed(counts, 3 * std::max(static_cast<int>(rgba.size() / 4 / 1000), 1));
  // On a flat ground, a few spots are all that there is to see.
  return most.low < most.high ? most : trimmed(counts, 0);
}

std::vector<uint8_t> toBytes(std::span<const uint16_t> rgba, Levels levels) {
  const double span = static_cast<double>(levels.high - levels.low) / kDeepest;
  const bool isNarrow = span > 0 && span < kNarrow;
  // Square roots round alike everywhere.
  const double widened = std::sqrt(std::sqrt(std::sqrt(span)));
  const double low = static_cast<double>(levels.low) / kDeepest;
  const double gain = isNarrow ? widened / span : 1;
  const double floor = isNarrow ? low * (1 - widened) / (1 - span) : low;
  std::vector<uint8_t> bytes(rgba.size());
  for (size_t i = 0; i < rgba.size(); ++i) {
    const double value = static_cast<double>(rgba[i]) / kDeepest;
    bytes[i] = isNarrow && i % 4 < 3 ? byteOf(255 * (floor + (gain * (value - low)))) : rgba[i] >> 8;
  }
  return bytes;
}

void brighten(std::span<uint8_t> pixels) {
  const double share = std::ranges::max(pixels) / (256 * kNarrow);
  if (share == 0 || share >= 1) return;
  const double gain = std::sqrt(std::sqrt(share)) / share;
  for (uint8_t& value : pixels) value = byteOf(gain * value);
}

}  // namespace hg::image
