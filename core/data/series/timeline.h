// Puts a table's rows on evenly spaced steps, one recording after another, and says what that took.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/series/clock.h"
#include "data/series/recordings.h"
#include "data/series/times.h"
#include "data/series/zone.h"
#include "data/warning.h"

namespace hg::series {

/// The most steps, times columns, that a series may have.
constexpr int64_t kMaxCells = int64_t{1} << 26;

struct Timeline {
  /// In `rows`: a step that bridges a gap, and an open day of the calendar that was closed after all. A holiday keeps
  /// its step so that the weekdays of a window stay in line, but it is no gap, and is never forecast.
  static constexpr int kGap = -1;
  static constexpr int kHoliday = -2;

  Clock clock;
  Times::Kind kind = Times::Kind::number;
  Zone zone;
  MonthDay monthDay;
  std::optional<TwiceMonthly> twiceMonthly;
  /// Whether times are written as dates alone.
  bool isWholeDays = false;
  std::vector<Recording> recordings;
  /// For each recording, where steps are days: the weekdays that it is closed on, whatever the calendar says.
  std::vector<std::array<bool, 7>> closedWeekdays;

  // One entry for each step.
  /// Wall times if the clock follows the wall, and otherwise instants.
  std::vector<double> times;
  std::vector<int> recordingOf;
  /// The step's last row, if it has one.
  std::vector<int> rows;
  /// How many steps come before it with no break between. No window reaches across a break.
  std::vector<int> depths;

  /// The rows that were kept, in order, and the step of each.
  std::vector<int> order;
  std::vector<int> stepOf;
  /// Short and long ones.
  int gaps = 0;

  int size() const { return static_cast<int>(times.size()); }
  /// The first step of each recording, and then size().
  std::vector<int> starts() const;
  double instant(double time) const { return clock.followsWall() ? zone.toInstant(time) : time; }
  /// The time that tells a step's hour, weekday and season.
  double local(double time) const { return clock.local && !clock.followsWall() ? zone.toWall(time) : time; }
  /// The time of the step that follows, even on a holiday.
  double next(double time) const {
    return twiceMonthly ? twiceMonthly->place(clock.next(time)) : monthDay.place(clock.next(time));
  }
  /// Whether a recording is known to be closed at a time that the calendar has a step for.
  bool isClosed(int recording, double time) const;
  /// As the file would: a number, or a text in ISO 8601.
  Json write(double time) const;
  /// A column's value at each step. Rows that share a step give the mean of their numbers, or their last code.
  std::vector<double> gather(std::span<const double> byRow, bool coded) const;
};

/// How rows become steps.
struct Pace {
  /// The option `step`, or null to follow the rows.
  Json step;
  /// A model's, in place of that.
  std::optional<Clock> clock = {};
  std::optional<DaylightSaving> saving = {};
  /// A gap of more missing steps than this is a break.
  int maxGap = 3;
  /// But no gap breaks this many last steps of a recording, from which a forecast has to be made.
  int unbroken = 0;
  /// For each row, if there are numbers to forecast. The last steps are those up to the last of them.
  std::span<const double> target = {};
  /// Rows are only sorted, with no eye for midnights or restarts, as a model from before version 2 learned them.
  bool onlySorts = false;
};

/// `groups` has each row's code, or -1.
Result<Timeline> layOut(Times times, std::span<const int> groups, std::span<const int> sourceRows, const Pace& pace,
                        std::vector<DataWarning>& warnings);

}  // namespace hg::series
