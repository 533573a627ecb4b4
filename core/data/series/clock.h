// How far apart the steps of a series are, and how that is found from its rows or read from an option.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/schema.h"
#include "data/series/calendar.h"

namespace hg::series {

struct Clock {
  /// Saved models name these, in this order. All but `number` tell dates, as milliseconds since 1970.
  enum class Unit : uint8_t { number, millisecond, month };
  Unit unit = Unit::number;
  double step = 1;
  /// Whether a step is the mean of a fixed interval. Otherwise the steps follow the stamps, which may drift.
  bool averaged = false;
  /// Whether days and seasons are those of the file's own zone, and not of UTC.
  bool local = true;
  std::optional<Calendar> calendar = {};

  static constexpr double kHalfMonth = 0.5;
  /// Which two days of the month the steps fall on is for `TwiceMonthly` to tell.
  bool isHalfMonthly() const { return unit == Unit::month && step == kHalfMonth; }
  /// Whether steps are counted on the wall clock, on which a day may last 23 hours.
  bool followsWall() const;
  /// A step's length, in the units of a time.
  double length() const { return step * (unit == Unit::month ? kMonth : 1); }
  /// A time, counted in steps.
  double position(double time) const;
  /// The time of the following step. A step of months keeps its day, or stays at the month's end.
  double next(double time) const;
  /// The start of the interval that holds a time.
  double startOf(double time) const;
  /// The steps in a day, in a week and in a year, where those are two or more.
  std::vector<int> seasons() const;
  /// Such as "15 min".
  std::string describe() const;

  void declare(Fields& f);
  Result<> check(const Place& place) const;
};

/// The usual one of some positive distances, as round a number as their jitter allows, or 0 if there are none.
double usualDistance(std::vector<double> distances, bool dated);

/// A sum of steps as a person would write it: 0.3, and not 0.30000000000000004.
double withoutNoise(double number);

/// The clock of rows that are usually this far apart.
Clock clockFor(double usual, bool dated);

/// The option `step`: a number, or for dates a text such as "15min".
Result<Clock> readStep(const Json& step, bool dated);

/// The day of the month that rows keep to, which one date alone does not tell: 30 April may be a month's end.
class MonthDay {
 public:
  MonthDay() = default;
  explicit MonthDay(std::span<const double> times);
  /// Moves a time to that day of its own month.
  double place(double time) const;

 private:
  /// 31 is the month's end, and 0 stands for no rule.
  int day_ = 0;
  /// Whether a weekend gives way to the nearest weekday of the month.
  bool avoidsWeekends_ = false;
};

/// The two days of the month that rows keep to, such as the 1st and the 16th, or the 15th and the month's end.
class TwiceMonthly {
 public:
  /// The days that suit the latest of these times best.
  explicit TwiceMonthly(std::span<const double> times);
  /// Whether nearly all of those times keep to them, as rows a fixed number of days apart do not for long.
  bool isKept() const { return isKept_; }
  /// Moves a time to the nearest such day.
  double place(double time) const;

 private:
  /// 31 is the month's end.
  std::array<int, 2> days_{1, 16};
  /// The way in which a weekend gives way to a weekday: 1, -1, or 0 if it does not.
  int shift_ = 0;
  bool isKept_ = false;
};

}  // namespace hg::series
