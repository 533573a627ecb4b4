#include "federated/sites/statistics.h"

#include <algorithm>
#include <cmath>

namespace hg::sites {
namespace {

constexpr int kDigitBits = 40;
constexpr double kBase = 0x1p40;
/// The last digit of a sum counts 2^-120, and that of a sum of squares 2^-240.
constexpr int kSumPoint = -120;
constexpr int kSquarePoint = -240;
constexpr double kLargest = 1e36;
/// Noise may be up to this part of a count.
constexpr double kMostBlur = 0.1;

/// A number with twice the digits of a double, after Dekker.
struct Twofold {
  double high = 0;
  double low = 0;
};

Twofold exactSum(double a, double b) {
  const double high = a + b;
  const double taken = high - a;
  return {high, (a - (high - taken)) + (b - taken)};
}

Twofold operator+(Twofold a, Twofold b) {
  const Twofold highs = exactSum(a.high, b.high);
  return exactSum(highs.high, highs.low + a.low + b.low);
}

Twofold operator*(Twofold a, Twofold b) {
  const double high = a.high * b.high;
  return exactSum(high, std::fma(a.high, b.high, -high) + (a.high * b.low) + (a.low * b.high));
}

/// Lowest digit first. Each is the nearest whole number, so it has either sign and is at most half the base.
void writeDigits(Twofold value, int point, std::span<double> digits) {
  for (int i = static_cast<int>(digits.size()) - 1; i >= 0; --i) {
    const int place = point + (i * kDigitBits);
    digits[i] = std::nearbyint(std::ldexp(value.high, -place));
    value = exactSum(value.high - std::ldexp(digits[i], place), value.low);
  }
}

Twofold readDigits(std::span<const double> digits, int point) {
  Twofold value;
  for (int i = static_cast<int>(digits.size()) - 1; i >= 0; --i) {
    value = value + Twofold{std::ldexp(digits[i], point + (i * kDigitBits))};
  }
  return value;
}

/// The mean, and the sum of squares about it.
Moments centred(std::span<const double, kCarriedLength> sums) {
  const double count = sums[0];
  const Twofold sum = readDigits(sums.subspan<1, kSumDigits>(), kSumPoint);
  const Twofold squares = readDigits(sums.last<kSquareDigits>(), kSquarePoint);
  const Twofold spread = (squares * Twofold{count}) + (sum * Twofold{-sum.high, -sum.low});
  // What is left below the last digit of the mean is rounding.
  const bool isConstant = std::abs(spread.high) <= sum.high * sum.high * 1e-30;
  return {count, sum.high / count, isConstant ? 0 : spread.high / count};
}

bool isPossible(const Moments& moments) {
  return moments.count >= 1 && moments.squares >= 0 && std::isfinite(moments.mean + moments.squares);
}

}  // namespace

CarriedMoments carry(const Moments& moments) {
  CarriedMoments sums{};
  if (!(std::abs(moments.mean) < kLargest && moments.deviation() < kLargest)) return sums;
  const Twofold sum = Twofold{moments.count} * Twofold{moments.mean};
  sums[0] = moments.count;
  writeDigits(sum, kSumPoint, std::span(sums).subspan<1, kSumDigits>());
  writeDigits((sum * Twofold{moments.mean}) + Twofold{moments.squares}, kSquarePoint,
              std::span(sums).last<kSquareDigits>());
  return sums;
}

Moments pool(std::span<const double, kCarriedLength> sums) {
  const Moments moments = centred(sums);
  return isPossible(moments) ? moments : Moments{};
}

bool isCarried(std::span<const double, kCarriedLength> sums) {
  const auto isDigit = [](double value) { return value == std::floor(value) && std::abs(value) <= kBase; };
  if (std::ranges::all_of(sums, [](double value) { return value == 0; })) return true;
  Moments moments = centred(sums);
  // Values too small for the last digits may round to a spread just below zero.
  if (moments.squares > -1e-60) moments.squares = std::abs(moments.squares);
  return std::ranges::all_of(sums, isDigit) && isPossible(moments);
}

BoundedSums boundedSums(std::span<const double> values, DeclaredRange range) {
  BoundedSums sums{};
  for (const double value : values) {
    if (std::isnan(value)) continue;
    const double unit = std::clamp((value - range.middle()) / range.half(), -1.0, 1.0);
    sums[0] += 1;
    sums[1] += unit;
    sums[2] += unit * unit;
  }
  return sums;
}

Moments poolBounded(std::span<const double, kBoundedLength> sums, DeclaredRange range, double noise) {
  const double count = sums[0];
  if (!(count >= 1 && noise <= kMostBlur * count)) return {};
  const double mean = std::clamp(sums[1] / count, -1.0, 1.0);
  // A variance below its own error would blow the inputs up.
  const double variance = std::min(std::max((sums[2] / count) - (mean * mean), 2 * noise / count), 1.0);
  return {count, range.middle() + (mean * range.half()), count * variance * range.half() * range.half()};
}

}  // namespace hg::sites
