// Puts a table's rows on evenly spaced steps, one recording after another, and says what that took.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/schema.h"
#include "data/warning.h"

namespace hg::series {

constexpr double kDay = 86'400'000;
/// The most steps, times columns, that a series may have.
constexpr int64_t kMaxCells = int64_t{1} << 26;

/// How far apart the steps are.
struct Clock {
  /// Saved models name these, in this order. All but `number` tell dates, as milliseconds since 1970.
  enum class Unit : uint8_t { number, millisecond, weekday, month };
  Unit unit = Unit::number;
  double step = 1;
  /// Whether a step is the mean of a fixed interval. Otherwise the steps follow the stamps, which may drift.
  bool averaged = false;

  /// A time, counted in steps.
  double position(double time) const;
  double after(double time, int steps) const;
  /// The start of the interval that holds a time.
  double startOf(double time) const;
  /// Such as "15 min".
  std::string describe() const;

  void declare(Fields& f);
  Result<> check(const Place& place) const;
};

/// Each span has an entry for every row. A missing time is NaN, and a missing group is negative.
struct Stamps {
  std::span<const double> times;
  std::span<const int32_t> groups;
  /// The rows' numbers in the user's file.
  std::span<const int32_t> sourceRows;
  bool dated = false;
};

/// A column's value at each step: a number, or a category's code. NaN is missing.
struct Column {
  std::vector<double> values;
  bool coded = false;
};

struct Timeline {
  Clock clock;
  // One entry for each step.
  std::vector<double> times;
  std::vector<int32_t> groups;
  /// The step's last row, or -1 where it bridges a short gap.
  std::vector<int32_t> rows;
  /// How many steps come before it with no break between. No window reaches across a break.
  std::vector<int32_t> depths;

  /// The rows that were kept, in order, and the step of each.
  std::vector<int32_t> order;
  std::vector<int32_t> stepOf;
  std::vector<DataWarning> warnings;

  int size() const { return static_cast<int>(times.size()); }
  /// Rows that share a step give the mean of their numbers, or their last category.
  Column gather(std::span<const double> byRow, bool coded) const;
};

/// `step` is null to follow the stamps, a number or a text such as "15min" from the user, or a model's clock.
/// A gap of more than `maxGap` missing steps is a break.
Result<Timeline> layOut(const Stamps& stamps, const Json& step, int maxGap);

}  // namespace hg::series
