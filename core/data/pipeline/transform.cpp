#include "data/pipeline/transform.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

#include "base/shape.h"

namespace hg::data {
namespace {

constexpr double kLargest = std::numeric_limits<double>::max();

/// In widths of the range: how far beyond it the scale stays straight, and how much further the clip gives.
constexpr double kStraight = 1;
constexpr double kGive = 0.5;
constexpr double kHardClip = 1000;

constexpr int kMedianSample = 1000;
/// In a Pareto tail, the logarithm of the ratio between the two farthest values is exponential, with the tail's index
/// as its mean. A leap must be this many times that.
constexpr double kTailIndices = 5;
/// This leap is enough in any tail.
constexpr double kMostLeap = 100;
/// A fence needs this many values that differ from the median.
constexpr int kFewestForFence = 12;
/// So many will do where they are most of the values, as in a small table.
constexpr int kFewestInSmallTable = 6;
/// Few values show little of their tail.
constexpr double kLeastLeapAmongFew = 15;
/// Slips of several sizes leave no leap between them. Those past the fence of the values before this step are wild.
constexpr double kLeastStep = 3;

/// Of an even sample. It is 0 if there are no values.
double roughMedian(std::span<const double> values) {
  std::vector<double> sample;
  const size_t stride = 1 + (values.size() / kMedianSample);
  for (size_t i = 0; i < values.size(); i += std::isfinite(values[i]) ? stride : 1) {
    if (std::isfinite(values[i])) sample.push_back(values[i]);
  }
  std::ranges::sort(sample);
  return sample.empty() ? 0 : sample[sample.size() / 2];
}

/// The distances from the median that share an exponent and two more bits.
struct Shell {
  int count = 0;
  float nearest = INFINITY;
  float farthest = 0;
};

/// The shells that hold values, farthest first. A histogram spares a sort, and a leap spans many shells.
std::vector<Shell> shellsAbout(std::span<const double> values, double median) {
  constexpr uint32_t kDroppedBits = 21;
  std::vector<Shell> shells(1U << (31 - kDroppedBits));
  Shell* const byBits = shells.data();
  for (const double value : values) {
    const auto distance = static_cast<float>(std::abs(value - median));
    if (!(distance > 0)) continue;
    Shell& shell = byBits[std::bit_cast<uint32_t>(distance) >> kDroppedBits];
    ++shell.count;
    if (distance < shell.nearest) shell.nearest = distance;
    if (distance > shell.farthest) shell.farthest = distance;
  }
  std::erase_if(shells, [](const Shell& shell) { return shell.count == 0; });
  std::ranges::reverse(shells);
  return shells;
}

/// How many times as far as the first of these shells a value must be to be wild. The tail's index is Hill's estimate,
/// from the farthest quarter of their `count` values, or up to half if they are few.
double leapBeyond(std::span<const Shell> shells, int count) {
  const int tail = std::clamp(kFewestForFence - 1, count / 4, count / 2);
  double logarithms = 0;
  int taken = 0;
  for (; taken + shells.front().count <= tail; shells = shells.subspan(1)) {
    logarithms += shells.front().count * std::log(double{shells.front().farthest});
    taken += shells.front().count;
  }
  const double index = (logarithms - (taken * std::log(double{shells.front().farthest}))) / tail;
  return std::min(
      std::max(count < 2 * kFewestForFence ? kLeastLeapAmongFew : kLeastLeap, std::exp(kTailIndices * index)),
      kMostLeap);
}

Interval around(double middle, double reach) {
  return {std::max(middle - reach, -kLargest), std::min(middle + reach, kLargest)};
}

double halfWidthOf(const Interval& interval) { return (interval[1] / 2) - (interval[0] / 2); }

/// To round figures, so that a model keeps nobody's own value as its largest.
Interval roundedOutwards(const Interval& interval) {
  const double half = halfWidthOf(interval);
  if (!(half > 1e-15 && half < 1e15)) return interval;
  // Whole steps or whole divisors, since 0.1 is not exact.
  double step = 1;
  double divisor = 1;
  while (100 * step <= half) step *= 10;
  while (step == 1 && half * divisor < 10) divisor *= 10;
  return hull(interval, {std::floor(interval[0] * divisor / step) * step / divisor,
                         std::ceil(interval[1] * divisor / step) * step / divisor});
}

}  // namespace

std::optional<Interval> fenceOf(std::span<const double> values) { return fenceOf(values, std::nullopt); }

std::optional<Interval> fenceOf(std::span<const double> values, std::optional<double> leap) {
  const double median = roughMedian(values);
  const std::vector<Shell> shells = shellsAbout(values, median);
  int left = 0;
  for (const Shell& shell : shells) left += shell.count;
  // Slips are few. A code may fill more cells, but is one value.
  const int mostCells = left / 4;
  const int mostValues = std::max(3, left / 10);
  const int fewest = sizeOf(values) < 2 * std::min(left, kFewestForFence) ? kFewestInSmallTable : kFewestForFence;

  std::optional<Interval> fence;
  int cells = 0;
  int distinct = 0;
  for (size_t i = 0; left >= fewest && cells <= mostCells && distinct <= mostValues; ++i) {
    const Shell& shell = shells[i];
    if (i == 0 || shells[i - 1].nearest > leap.value_or(kLeastStep) * shell.farthest) {
      const double reach = shell.farthest * (leap ? *leap : leapBeyond(std::span(shells).subspan(i), left));
      // A step counts only from a light tail, and where the farthest value is past any tail's fence.
      const bool isLadder =
          !leap && reach < kLeastLeapAmongFew * shell.farthest && shells[0].nearest > kMostLeap * shell.farthest;
      if (i == 0 || shells[i - 1].nearest > reach || isLadder) fence = around(median, reach);
    }
    left -= shell.count;
    cells += shell.count;
    distinct += shell.nearest < shell.farthest ? shell.count : 1;
  }
  return fence;
}

Interval tightFence(double median, const Interval& extremes) {
  return around(median, kLeastLeap * std::max(median - extremes[0], extremes[1] - median));
}

void NumberStatistics::merge(const NumberStatistics& other) {
  if (other.count == 0) return;
  if (count == 0) {
    *this = other;
    return;
  }
  const double share = other.count / (count + other.count);
  const double gap = other.mean - mean;
  // The squares themselves might overflow.
  deviation = std::hypot(std::sqrt(1 - share) * deviation, std::sqrt(share) * other.deviation,
                         std::sqrt(share * (1 - share)) * gap);
  mean += share * gap;
  count += other.count;
  extremes = extremes && other.extremes ? std::optional(hull(*extremes, *other.extremes)) : std::nullopt;
  fence = fence && other.fence ? std::optional(hull(*fence, *other.fence)) : std::nullopt;
}

NumberStatistics statisticsOf(std::span<const double> values) { return statisticsOf(values, fenceOf(values)); }

NumberStatistics statisticsOf(std::span<const double> values, const std::optional<Interval>& fence) {
  const auto [low, high] = fence.value_or(Interval{-kLargest, kLargest});
  double count = 0;
  double least = kLargest;
  double most = -kLargest;
  for (const double value : values) {
    if (!(value >= low && value <= high)) continue;
    ++count;
    if (value < least) least = value;
    if (value > most) most = value;
  }
  if (count == 0) return {};
  if (least == most) return {count, least, 0, Interval{least, most}, fence};

  // Sums are taken from the least value and in units of the range, where they neither cancel nor overflow.
  const double half = std::max(halfWidthOf({least, most}), 1e-300);
  const double perUnit = 1 / half;
  double sum = 0;
  double squares = 0;
  for (const double value : values) {
    if (!(value >= low && value <= high)) continue;
    const double offset = ((value / 2) - (least / 2)) * perUnit;
    sum += offset;
    squares += offset * offset;
  }
  const double share = sum / count;
  const double spread = std::sqrt(std::max((squares / count) - (share * share), 0.0));
  return {count, least + (share * half) + (share * half), 2 * spread * half, Interval{least, most}, fence};
}

NumberTransform NumberTransform::fitted(const NumberStatistics& statistics, const std::optional<Interval>& declared) {
  const auto& [count, mean, deviation, extremes, fence] = statistics;
  const double scale = deviation > 0 ? deviation : 1;
  if (declared) return {mean, scale, declared};
  if (extremes) return {mean, scale, roundedOutwards(*extremes), fence};
  // None of n values is more than the root of n deviations from their mean, as the lone 1 among zeros is.
  const double farthest = std::clamp(std::sqrt(count), 12.0, 30.0) * scale;
  return {mean, scale, around(mean, farthest / (1 + (2 * kStraight))), around(mean, 1.5 * farthest)};
}

NumberTransform NumberTransform::declared(const Interval& range) {
  return {(range[0] + range[1]) / 2, (range[1] - range[0]) / 4, range};
}

Clip NumberTransform::clip() const {
  if (!range) return {{-kHardClip, kHardClip}};
  const double least = ((*range)[0] / scale) - (mean / scale);
  const double most = ((*range)[1] / scale) - (mean / scale);
  const double width = most > least ? most - least : 1;
  return {{least - (kStraight * width), most + (kStraight * width)}, kGive * width};
}

bool NumberTransform::isOutside(double value) const {
  return range && !std::isnan(value) && (isWild(value) || !contains(clip().straight, (value - mean) / scale));
}

void NumberTransform::declare(Fields& f) {
  f.add("mean", mean).required();
  f.add("scale", scale).required();
  f.add("range", range);
  f.add("fence", fence);
}

Result<> NumberTransform::check(const Place& place) const {
  const auto isOrdered = [](const std::optional<Interval>& ends) { return !ends || (*ends)[0] <= (*ends)[1]; };
  if (scale > 0 && isOrdered(range) && isOrdered(fence)) return {};
  return place.refuse("the scale must be above 0, and a range must have its lesser end first");
}

TargetTransform TargetTransform::fitted(const NumberStatistics& statistics, const std::optional<Interval>& declared) {
  const std::optional<Interval>& known = declared ? declared : statistics.extremes;
  return {NumberTransform::fitted(statistics, declared), known && (*known)[0] >= 0};
}

TargetTransform TargetTransform::declared(const Interval& range) {
  return {NumberTransform::declared(range), range[0] >= 0};
}

double TargetTransform::invert(double output) const {
  const double answer = ((range ? clip()(output) : output) * scale) + mean;
  return isNonNegative && answer < 0 ? 0 : answer;
}

void TargetTransform::declare(Fields& f) {
  NumberTransform::declare(f);
  f.add("nonNegative", isNonNegative).byDefault(false);
}

}  // namespace hg::data
