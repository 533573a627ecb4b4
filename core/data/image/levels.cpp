#include "data/image/levels.h"

#include <algorithm>
#include <cmath>

namespace hg::image {
namespace {

constexpr int kDeepest = 65'535;
constexpr double kKnee = 0.5;

uint8_t byteOf(double value) { return static_cast<uint8_t>(std::clamp(std::round(value), 0.0, 255.0)); }

/// The range that is left without `spare` values at each end.
Levels trimmed(std::span<const int> counts, int spare) {
  Levels levels{0, kDeepest};
  for (int seen = counts[0]; seen <= spare && levels.low < kDeepest;) seen += counts[++levels.low];
  for (int seen = counts[kDeepest]; seen <= spare && levels.high > 0;) seen += counts[--levels.high];
  return levels;
}

/// What a share of the scale is multiplied by, to follow a root below the knee. Square roots round alike everywhere.
double gainFor(double share, int squareRoots) {
  if (share <= 0 || share >= kKnee) return 1;
  double root = share / kKnee;
  for (int i = 0; i < squareRoots; ++i) root = std::sqrt(root);
  return kKnee * root / share;
}

}  // namespace

void Levels::merge(const Levels& other) {
  *this = {std::min(low, other.low), std::max(high, other.high), sum + other.sum, count + other.count};
}

Levels measureLevels(std::span<const uint16_t> rgba) {
  const auto pixels = static_cast<int>(rgba.size() / 4);
  std::vector<int> counts(kDeepest + 1);
  for (size_t i = 0; i < rgba.size(); ++i) counts[rgba[i]] += i % 4 < 3 ? 1 : 0;
  if (20 * counts[kDeepest] < 3 * pixels) counts[kDeepest] = 0;
  Levels levels = trimmed(counts, 3 * std::max(pixels / 1000, 1));
  // On a flat ground, a few spots are all that there is to see.
  if (levels.low >= levels.high) levels = trimmed(counts, 0);
  for (int value = 0; value <= kDeepest; ++value) {
    levels.sum += static_cast<double>(counts[value]) * std::min(std::max(value, levels.low), levels.high);
    levels.count += counts[value];
  }
  return levels;
}

std::vector<uint8_t> toBytes(std::span<const uint16_t> rgba, const Levels& levels) {
  const bool isWide = levels.high - levels.low >= kKnee * kDeepest;
  const double lift = gainFor(static_cast<double>(levels.high) / kDeepest, 2) / kDeepest;
  const double low = lift * levels.low;
  const double high = lift * levels.high;
  const double mean = lift * levels.sum / std::max(levels.count, 1);
  // Neither end may leave the scale, or the mean would move.
  double spread = gainFor(high - low, 3);
  if (mean > low) spread = std::min(spread, mean / (mean - low));
  if (high > mean) spread = std::min(spread, (1 - mean) / (high - mean));
  std::vector<uint8_t> bytes(rgba.size());
  for (size_t i = 0; i < rgba.size(); ++i) {
    bytes[i] = isWide || i % 4 == 3 ? rgba[i] >> 8 : byteOf(255 * (mean + (spread * ((lift * rgba[i]) - mean))));
  }
  return bytes;
}

}  // namespace hg::image
