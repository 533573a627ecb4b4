#include "data/table/invent.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/random.h"
#include "base/shape.h"
#include "data/learn/rehearsal.h"
#include "data/table/encoder.h"

namespace hg::table {
namespace {

/// The share of a flagged column's values that is taken to be missing, where its rule does not say.
constexpr double kUsualMissingShare = 0.05;

/// Between two neighbouring deciles, or a little beyond the outer ones.
double drawScaled(std::span<const double> deciles, Random& random) {
  if (deciles.size() < 2) return learn::bell(random);
  const int count = static_cast<int>(deciles.size());
  const double place = (random.uniform() * count) - 0.5;
  const int below = std::clamp(static_cast<int>(place), 0, count - 2);
  const double step = place - below;
  // Tails are longer than the steps within.
  const double stretched = step < 0 ? 2 * step : step > 1 ? (2 * step) - 1 : step;
  return deciles[below] + (stretched * (deciles[below + 1] - deciles[below]));
}

/// A position among the levels, or their number for one that is not listed.
int drawLevel(const Input& input, Random& random) {
  if (!input.shares) return random.below(sizeOf(input.levels));
  double rest = random.uniform() * (1 - input.missingShare.value_or(0));
  const auto level = std::ranges::find_if(*input.shares, [&](double share) { return (rest -= share) < 0; });
  return static_cast<int>(level - input.shares->begin());
}

}  // namespace

std::vector<float> inventRows(const Preprocessing& preprocessing, int rows) {
  const auto width = static_cast<size_t>(preprocessing.width());
  std::vector<float> encoded(rows * width);
  Random random(0, RandomUse::shuffle, 0);
  size_t first = 0;
  for (const Input& input : preprocessing.inputs) {
    const double missingShare = input.missingShare.value_or(input.flagsMissing ? kUsualMissingShare : 0);
    const std::vector<double> deciles = input.deciles.value_or(std::vector<double>());
    const data::Clip clip = input.transform.clip();
    for (int row = 0; row < rows; ++row) {
      float* out = &encoded[(row * width) + first];
      const bool isMissing = random.uniform() < missingShare;
      if (!input.isCategory()) {
        const double value = input.transform.mean + (input.transform.scale * drawScaled(deciles, random));
        encodeNumber(input, clip, isMissing ? NAN : value, out);
      } else if (isMissing) {
        if (input.flagsMissing) out[input.width() - 1] = 1;
      } else if (const int level = drawLevel(input, random); level < sizeOf(input.levels)) {
        out[level] = 1;
      }
    }
    first += input.width();
  }
  return encoded;
}

}  // namespace hg::table
