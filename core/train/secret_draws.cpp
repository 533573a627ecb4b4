// Normal values come from the ziggurat of Marsaglia and Tsang (2000), which is exact: a point is drawn under a stack of
// equal rectangles that covers the density, and kept if it lies under the curve. A word's low bits pick the layer and
// the others the point, so that the two are independent.
#include "train/secret_draws.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/result.h"
#include "base/series.h"

#ifdef __wasi__
#include <wasi/api.h>
#else
#include <sys/random.h>
#endif

namespace hg {
namespace {

/// The most that a browser gives at once.
constexpr size_t kWordsAtOnce = 1 << 14;

constexpr uint32_t kLayers = 256;
/// For the density exp(-x^2 / 2): where the tail begins, the density there, and each layer's area.
constexpr double kTailStart = 3.6541528853610088;
constexpr double kTailHeight = 0.0012602859304985976;
constexpr double kLayerArea = 0.0049286732339746553;

void fillFromHost(std::span<uint32_t> words) {
#ifdef __wasi__
  const bool isFilled = __wasi_random_get(reinterpret_cast<uint8_t*>(words.data()), words.size_bytes()) == 0;
#else
  constexpr size_t kMostWords = 64;
  bool isFilled = true;
  for (size_t first = 0; first < words.size(); first += kMostWords) {
    isFilled = isFilled && getentropy(&words[first], kMostWords * sizeof(uint32_t)) == 0;
  }
#endif
  require(isFilled, "the host has a cryptographic source of random numbers");
}

/// One of 2^24 points that lie evenly and symmetrically between -1 and 1.
[[gnu::always_inline]] inline double pointOf(uint32_t bits) {
  return (static_cast<int>(bits >> 8U) - (0x1p23 - 0.5)) * 0x1p-23;
}

}  // namespace

SecretDraws::SecretDraws()
    : words_(kWordsAtOnce),
      used_(kWordsAtOnce),
      widths_{kLayerArea / kTailHeight, kTailStart},
      heights_{0, kTailHeight} {
  for (uint32_t layer = 1; layer < kLayers; ++layer) {
    const bool isTop = layer + 1 == kLayers;
    heights_.push_back(isTop ? 1 : heights_[layer] + (kLayerArea / widths_[layer]));
    widths_.push_back(isTop ? 0 : std::sqrt(-2 * logarithm(heights_.back())));
  }
}

void SecretDraws::refill() {
  fillFromHost(words_);
  used_ = 0;
}

uint32_t SecretDraws::word() {
  if (used_ == kWordsAtOnce) refill();
  return words_[used_++];
}

/// In [0, 1), from 53 bits.
double SecretDraws::uniform() {
  const double high = word();
  return (high + ((word() >> 11U) * 0x1p-21)) * 0x1p-32;
}

/// Minus the logarithm of a uniform number whose exponent is drawn by itself, so that there is no largest result.
double SecretDraws::exponential() {
  double halvings = 0;
  uint32_t bits = word();
  for (; bits == 0; bits = word()) halvings += 32;
  for (; (bits & 1U) == 0; bits >>= 1U) halvings += 1;
  return (halvings * std::numbers::ln2) - logarithm(1 - (uniform() / 2));
}

std::vector<int> SecretDraws::poissonSample(int count, double rate) {
  // The gaps between the rows that are taken are geometric, so the work does not grow with those that are not.
  std::vector<int> rows;
  const double perRow = rate < 1 ? -logarithm(1 - rate) : 0;
  const auto gap = [&] { return rate < 1 ? std::floor(exponential() / perRow) : 0; };
  for (double row = gap(); row < count;) {
    rows.push_back(static_cast<int>(row));
    row += 1 + gap();
  }
  return rows;
}

/// For a word whose point may lie outside the curve.
double SecretDraws::finishNormal(uint32_t bits) {
  for (;; bits = word()) {
    const uint32_t layer = bits % kLayers;
    const double x = pointOf(bits) * widths_[layer];
    if (std::abs(x) < widths_[layer + 1]) return x;
    while (layer == 0) {
      const double beyond = exponential() / kTailStart;
      if (2 * exponential() > beyond * beyond) return std::copysign(kTailStart + beyond, x);
    }
    const double height = heights_[layer] + (uniform() * (heights_[layer + 1] - heights_[layer]));
    // The curve is exp(-fall) of the layer's top, and two terms of that series nearly always decide.
    const double fall = ((x * x) - (widths_[layer + 1] * widths_[layer + 1])) / 2;
    const double excess = (height / heights_[layer + 1]) - (1 - fall);
    if (excess < 0 || (excess < fall * fall / 2 && logarithm(height) < -x * x / 2)) return x;
  }
}

void SecretDraws::fillNormal(std::span<float> values, double deviation) {
  // The inner loop is most of what a private step adds, and the module is built for size, so it calls nothing.
  const double* widths = widths_.data();
  float* value = values.data();
  for (float* const end = value + values.size(); value != end;) {
    if (used_ == kWordsAtOnce) refill();
    const uint32_t* words = words_.data() + used_;
    const size_t count = std::min<size_t>(end - value, kWordsAtOnce - used_);
    size_t taken = 0;
    for (; taken < count; ++taken) {
      const double* width = widths + (words[taken] % kLayers);
      const double x = pointOf(words[taken]) * width[0];
      if (__builtin_fabs(x) >= width[1]) break;
      value[taken] = static_cast<float>(deviation * x);
    }
    used_ += taken;
    value += taken;
    if (taken < count) *value++ = static_cast<float>(deviation * finishNormal(word()));
  }
}

}  // namespace hg
