#include "data/table/sentinels.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>

#include "base/shape.h"
#include "base/text.h"
#include "data/table/numbers.h"

namespace hg::sheet {
namespace {

/// The most codes at one end, as a survey has -9, -8 and -7.
constexpr int kMostCodes = 3;

/// How much a number looks like a code.
enum class Look : uint8_t {
  plain,
  /// A negative number of one significant digit: -1, -200.
  round,
  /// 99, -9, -99.9, 888 and 9998, and fill values such as 1e36.
  nines,
  /// 9999 and longer, and the limits of machines' numbers.
  evident,
};

Look lookOf(double value) {
  const double size = std::abs(value);
  for (const double limit : {0x1p15, 0x1p16, 0x1p31, 0x1p32}) {
    if (size == limit - 1 || value == -limit) return Look::evident;
  }
  if (size >= 1e20) return Look::nines;
  if (size < 1) return Look::plain;
  std::string digits = cat(size);
  const bool isWhole = std::erase(digits, '.') == 0;
  const size_t run = std::min(digits.find_first_not_of(digits.front()), digits.size());
  if (digits.front() == '9') {
    // Well logs have -999.25, and surveys count down from 999.
    const bool isOneOff = run + 1 == digits.size() && run >= 2 && digits.back() >= '6';
    const bool isWholePartNines = size >= 999 && run >= cat(std::floor(size)).size();
    if (run >= 4 && size >= 999) return Look::evident;
    if (isOneOff || isWholePartNines || (run == digits.size() && (size >= 99 || value < 0))) return Look::nines;
  }
  if (isWhole && run == digits.size() && digits.front() >= '6' && run >= (value < 0 ? 2U : 3U)) return Look::nines;
  return value < 0 && isWhole && digits.find_first_not_of('0', 1) == std::string::npos ? Look::round : Look::plain;
}

/// The values that are left between the codes of both ends.
struct Rest {
  double least = 0;
  double most = 0;
  /// It stops counting at about a dozen.
  int distinct = 0;
};

/// Whether the value at `depth` is a code, if the rest start at `first`.
bool isCode(const Tail& tail, int depth, int first, const Rest& rest, const SentinelHints& hints) {
  const auto [value, count] = tail[depth];
  const Look look = lookOf(value);
  if (look == Look::plain || tail.side() * value < 0 || std::ranges::contains(hints.real, value)) return false;
  const double gap = std::abs(value - tail[first].value);
  const double span = rest.most - rest.least;
  // No value of the rest is negative, and the gap is wide beside those between their lowest, or beside their span.
  const int steps = std::min(4, rest.distinct - 1);
  const double spacing = std::abs(tail[first + steps].value - tail[first].value) / steps;
  const bool isBelowAll =
      value < 0 && rest.least >= 0 && gap >= 2 && (gap >= 4 * spacing || (gap >= 5 && 5 * gap >= span));

  if (look == Look::round) {
    const bool isFar = isBelowAll || (rest.distinct >= 10 && gap >= 2 * span);
    return isFar && count >= 3 && rest.distinct >= 5 && (!hints.isMoney || value == -1);
  }
  if (value > 0 && hints.isMoney && look != Look::evident) return false;
  // Values thin out on their way up to a top code, and stop short of a sentinel.
  const bool stopsShort = count >= 3 && rest.distinct >= 10 && gap >= 20 * spacing && gap >= 0.75 * span;
  if (count >= 2) return isBelowAll || stopsShort || gap >= (value <= -99 ? 1 : 2) * span;
  // One cell alone may be a rare large value.
  return rest.distinct >= 5 &&
         (value <= -99 ? isBelowAll || gap >= 5 * span : look == Look::evident && gap >= 10 * span);
}

/// To one significant digit, away from the other end.
double roundedOut(double value, double side) {
  const double size = std::abs(value);
  if (size < 1e-300 || size > 1e300) return size < 1 ? 0 : value;
  int exponent = 0;
  double digit = size;
  for (; digit >= 10; ++exponent) digit /= 10;
  for (; digit < 1; --exponent) digit *= 10;
  digit = side * value > 0 ? std::ceil(digit - 1e-9) : std::floor(digit + 1e-9);
  return std::copysign(parsePlain(cat(digit), exponent).value_or(size), value);
}

}  // namespace

Tail::Tail(std::span<const double> values, double side) : side_(side) {
  // Sorted values are quickest from their outer end.
  const bool isBackwards = !values.empty() && side * values.back() > side * values.front();
  const double* const data = values.data();
  const size_t count = values.size();
  double innermost = -HUGE_VAL;
  for (size_t i = 0; i < count; ++i) {
    const double value = data[isBackwards ? count - 1 - i : i];
    if (side * value >= innermost) innermost = add(value);
  }
}

double Tail::add(double value) {
  Tally* place = tallies_.data();
  const Tally* const end = place + size_;
  while (place != end && side_ * place->value > side_ * value) ++place;
  if (place == end || place->value != value) {
    size_ = std::min(size_ + 1, kLength);
    std::move_backward(place, tallies_.data() + size_ - 1, tallies_.data() + size_);
    *place = {value, 0};
  }
  ++place->count;
  return size_ == kLength ? side_ * tallies_.back().value : -HUGE_VAL;
}

std::vector<double> findSentinels(const Extremes& extremes, const SentinelHints& hints) {
  const Tail& low = extremes.low;
  const Tail& high = extremes.high;
  std::vector<double> found;
  const auto depthOf = [](const Tail& tail) {
    int depth = 0;
    while (depth < std::min(kMostCodes, tail.size()) && lookOf(tail[depth].value) != Look::plain) ++depth;
    return depth;
  };
  // Codes at one end would widen the rest for those at the other, so both ends are tried together.
  for (int lows = depthOf(low); lows >= 0; --lows) {
    for (int highs = depthOf(high); highs >= 0; --highs) {
      const int distinct = low.size() - lows - highs;
      if (distinct < 2 || lows + highs <= sizeOf(found)) continue;
      const Rest rest{low[lows].value, high[highs].value, distinct};
      std::vector<double> codes;
      for (int i = 0; i < lows && isCode(low, i, lows, rest, hints); ++i) codes.push_back(low[i].value);
      for (int i = 0; i < highs && isCode(high, i, highs, rest, hints); ++i) codes.push_back(high[i].value);
      if (sizeOf(codes) == lows + highs) found = std::move(codes);
    }
  }
  return found;
}

std::optional<std::array<double, 2>> usualRange(const Extremes& extremes) {
  std::array<double, 2> range{};
  for (const double side : {-1.0, 1.0}) {
    const Tail& tail = side < 0 ? extremes.low : extremes.high;
    if (tail.size() == 0) return {};
    int depth = 0;
    for (int spare = extremes.rows / 100; 2 * (depth + 1) < tail.size() && (spare -= tail[depth].count) >= 0;) ++depth;
    range[side < 0 ? 0 : 1] = roundedOut(tail[depth].value, side);
  }
  return range;
}

}  // namespace hg::sheet
