// How numbers become a network's inputs, and how its outputs become answers, for every kind of data. A transform is
// made from statistics, which may be one party's, the merged ones of several, or a declaration's.
//
// Going outwards from the range that was learnt, a value is
//   - scaled in a straight line, up to one width of the range beyond it, so that trends carry on;
//   - then *outside*: clipped smoothly, to at most half a width more;
//   - and past the fence *wild*: a slip or a code, and no measurement. It counts as missing.
#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <span>

#include "base/schema.h"

namespace hg::data {

/// The least and the most.
using Interval = std::array<double, 2>;

/// False for NaN.
constexpr bool contains(const Interval& interval, double value) { return value >= interval[0] && value <= interval[1]; }
/// The least interval that holds both.
constexpr Interval hull(const Interval& a, const Interval& b) {
  return {a[0] < b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1]};
}

/// A wild value is at least this many times as far from the median as any that is not.
constexpr double kLeastLeap = 7;

/// The interval beyond which values are wild: a few that lie many times as far from the median as all the others do,
/// and further than the others' own tail would lead one to expect. It is also the fence for later values, so it is
/// given where none is wild. There is none if too few values differ for one to tell. NaN is passed over.
std::optional<Interval> fenceOf(std::span<const double> values);
/// The same with a fixed `leap`, whatever the tail is like. It may shut out a true giant.
std::optional<Interval> fenceOf(std::span<const double> values, std::optional<double> leap);
/// The fence of the least leap, about values that are all taken as sound.
Interval tightFence(double median, const Interval& extremes);

/// What a transform needs to know of some numbers, with the wild ones set aside.
struct NumberStatistics {
  /// These three follow from a count, a sum and a sum of squares, so secure sums and noise can carry them.
  double count = 0;
  double mean = 0;
  double deviation = 0;
  /// Known only where the values themselves were seen.
  std::optional<Interval> extremes = {};
  std::optional<Interval> fence = {};

  /// Makes these the statistics of both lots of values.
  void merge(const NumberStatistics& other);
};

/// Of the values that are neither missing nor wild.
NumberStatistics statisticsOf(std::span<const double> values);
/// The same under a fence that was found before, as on a sample, for values that come in slices.
NumberStatistics statisticsOf(std::span<const double> values, const std::optional<Interval>& fence);

/// Where a smooth clip starts, and how much further it goes, in scaled units.
struct Clip {
  Interval straight;
  double give = 0;

  double operator()(double scaled) const {
    const double kept = scaled < straight[0] ? straight[0] : (scaled > straight[1] ? straight[1] : scaled);
    if (kept == scaled || give == 0) return kept;
    return kept + std::copysign(give - (give / (1 + (std::abs(scaled - kept) / give))), scaled - kept);
  }
};

struct NumberTransform {
  double mean = 0;
  double scale = 1;
  /// What was learnt, rounded outwards. A model from before version 2 has none, and no value is outside for it.
  std::optional<Interval> range = {};
  std::optional<Interval> fence = {};

  /// Where the statistics have no extremes, as in a federation, the range and the fence follow from the deviation. A
  /// declared range takes the place of both.
  static NumberTransform fitted(const NumberStatistics& statistics, const std::optional<Interval>& declared = {});
  /// Maps the range to -2..2.
  static NumberTransform declared(const Interval& range);

  /// These two are false for NaN. What is wild is outside too.
  bool isWild(double value) const { return fence && (value < (*fence)[0] || value > (*fence)[1]); }
  bool isOutside(double value) const;
  /// With no range it is a hard clip at 1,000, so that no cell can overflow the network.
  Clip clip() const;
  /// Scaled and clipped. The caller puts something in the place of a missing or wild value. For many values, take
  /// clip() once.
  double apply(double value) const { return clip()((value - mean) / scale); }

  void declare(Fields& f);
  Result<> check(const Place& place) const;
};

/// A regression's target. The network learns apply(value), of values that are not wild.
struct TargetTransform : NumberTransform {
  bool isNonNegative = false;

  static TargetTransform fitted(const NumberStatistics& statistics, const std::optional<Interval>& declared = {});
  static TargetTransform declared(const Interval& range);

  /// A network's output as an answer: bounded about the range, and not below zero if the target never was.
  double invert(double output) const;

  void declare(Fields& f);
};

}  // namespace hg::data
