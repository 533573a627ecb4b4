// Dates and times as people write them. The result is milliseconds since 1970, in UTC unless the cell names an offset.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace hg::sheet {

constexpr double kMinuteMs = 60'000;
constexpr double kDayMs = 86'400'000;

/// A cell read with the day first and with the month first. The two are equal where the order does not matter.
struct Date {
  enum class Form : uint8_t {
    day,
    dayAndTime,
    /// It falls on 1 January 1970.
    time,
    /// "Jan-23" and "23-Jan", whose number may be a day and no year. Only their column can tell.
    monthThenNumber,
    numberThenMonth,
  };

  std::optional<double> dayFirst;
  std::optional<double> monthFirst;
  Form form = Form::day;
  /// The year as it was written, or -1 if there was none.
  int year = -1;
  bool hasShortYear = false;
  /// Minutes ahead of UTC, if the cell names a zone.
  std::optional<int> offset;

  bool isValid() const { return dayFirst || monthFirst; }
};

/// Takes a trimmed cell. A month, a quarter or a week stands for its first day. A year of two digits is one of the
/// hundred from `firstYear`.
Date parseDate(std::string_view cell, int firstYear = 2000);

/// A time of day with dots, as in 18.00.00, in milliseconds. The same cell may be a date too.
std::optional<double> parseDottedTime(std::string_view cell);

/// The start of a day, if the calendar has it.
std::optional<double> midnight(int year, int month, int day);

struct CalendarTime {
  int year = 0;
  int month = 0;
  int day = 0;
  /// Since midnight.
  double milliseconds = 0;
};

/// The time must fall in the years 1 to 9999.
CalendarTime calendarTimeOf(double time);

}  // namespace hg::sheet
