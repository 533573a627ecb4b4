// The times at which a series has rows at all: a shop's open days, or a market's hours. All times here are wall times.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/schema.h"
#include "data/series/days.h"

namespace hg::series {

/// The week is cut into slots from Monday's midnight, and some of them are open.
struct Calendar {
  /// A day, or a whole part of one.
  double slot = kDay;
  /// How long after the start of its slot a row is stamped, as with hourly rows from 09:30. A day has none.
  double phase = 0;
  /// The open slots, as `[first, end)`, in order.
  std::vector<std::array<int, 2>> open;
  /// The dates that are closed every year, such as 1225.
  std::vector<int> holidays;
  /// Whether days may close or open out of turn. Otherwise such a day is a gap, or joins the open day before it.
  bool hasExceptions = true;

  bool isDaily() const { return slot == kDay; }
  bool isWeekdays() const { return isDaily() && open == std::vector<std::array<int, 2>>{{0, 5}}; }
  int slotsInDay() const { return static_cast<int>(kDay / slot); }
  int openInWeek() const;
  int openWeekdays() const;
  bool isHoliday(double time) const;

  /// Counts all slots, open or not.
  int64_t slotOf(double time) const;
  /// Counts the open slots up to this time's own.
  int64_t position(double time) const;
  /// The position at which a day starts.
  int64_t positionBefore(int day) const;
  /// The same moment of the next open slot, even on a holiday.
  double next(double time) const;
  /// Such as "Monday to Friday, 09:00 to 17:00".
  std::string describe() const;

  void declare(Fields& f);
  Result<> check(const Place& place) const;
};

/// Whether each weekday, from Monday, has had no row for the last six weeks of these rising times, while most of the
/// others had one in every week. So it is with a shop that keeps other days than the rest, or than it used to.
std::array<bool, 7> lastClosedWeekdays(std::span<const double> times);

/// The calendar that rows `slot` apart keep to, if anything is regularly closed. The times may come in any order.
std::optional<Calendar> findCalendar(std::span<const double> times, double slot);

}  // namespace hg::series
