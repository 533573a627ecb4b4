#include "federated/fixed_point.h"

#include <bit>
#include <cmath>

namespace hg::federated {
namespace {

constexpr double kNarrowScale = 0x1p24;
constexpr int kWideFraction = 160;
constexpr int kWords = std::tuple_size_v<WideFixed>;

}  // namespace

std::optional<uint64_t> toNarrow(double value) {
  if (!(std::abs(value) <= kNarrowLimit)) return std::nullopt;
  return static_cast<uint64_t>(static_cast<int64_t>(std::nearbyint(value * kNarrowScale)));
}

double fromNarrow(uint64_t fixed) { return static_cast<double>(static_cast<int64_t>(fixed)) / kNarrowScale; }

std::optional<WideFixed> toWide(double value) {
  if (!(std::abs(value) <= kWideLimit)) return std::nullopt;
  // Every step is exact, since each only scales by a power of two or takes leading bits away.
  double rest = std::nearbyint(std::ldexp(std::abs(value), kWideFraction));
  WideFixed fixed{};
  for (int i = kWords - 1; i >= 0; --i) {
    const double word = std::floor(std::ldexp(rest, -64 * i));
    fixed[i] = static_cast<uint64_t>(word);
    rest -= std::ldexp(word, 64 * i);
  }
  return value < 0 ? negateWide(fixed) : fixed;
}

double fromWide(WideFixed fixed) {
  const bool isNegative = static_cast<int64_t>(fixed.back()) < 0;
  if (isNegative) fixed = negateWide(fixed);
  int top = kWords - 1;
  while (top > 0 && fixed[top] == 0) --top;
  // Take the leading 64 bits, and set the last of them if any later one is set. Then one rounding gives the nearest.
  uint64_t leading = fixed[top];
  const int shift = top > 0 ? std::countl_zero(leading) : 0;
  if (shift > 0) {
    leading = (leading << shift) | (fixed[top - 1] >> (64 - shift));
    fixed[top - 1] <<= shift;
  }
  for (int i = 0; i < top; ++i) leading |= fixed[i] != 0 ? 1U : 0U;
  const double size = std::ldexp(static_cast<double>(leading), (64 * top) - shift - kWideFraction);
  return isNegative ? -size : size;
}

WideFixed addWide(WideFixed a, const WideFixed& b) {
  uint64_t carry = 0;
  for (int i = 0; i < kWords; ++i) {
    const uint64_t partial = a[i] + b[i];
    a[i] = partial + carry;
    carry = partial < b[i] || a[i] < partial ? 1 : 0;
  }
  return a;
}

WideFixed negateWide(WideFixed fixed) {
  for (uint64_t& word : fixed) word = ~word;
  return addWide(fixed, {1});
}

}  // namespace hg::federated
