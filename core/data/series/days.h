// The Gregorian calendar. A time is milliseconds since 1970, a day counts from 1 January 1970, and a month from year 0.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>

namespace hg::series {

constexpr double kMinute = 60'000;
constexpr double kHour = 60 * kMinute;
constexpr double kDay = 24 * kHour;
constexpr double kWeek = 7 * kDay;
constexpr double kYear = 365.2425 * kDay;
constexpr double kMonth = kYear / 12;

constexpr int floorDiv(int a, int b) { return (a / b) - (a % b < 0 ? 1 : 0); }

inline int dayOf(double time) {
  // About the year 30000, where std::chrono's calendar ends.
  constexpr double kLastDate = 9e14;
  return static_cast<int>(std::floor(std::clamp(time, -kLastDate, kLastDate) / kDay));
}

/// From 0 for Monday.
constexpr int weekdayOf(int day) { return day + 3 - (7 * floorDiv(day + 3, 7)); }

struct CivilDate {
  int year;
  /// Both from 1.
  int month;
  int day;
};

inline CivilDate dateOf(int day) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day))};
  return {static_cast<int>(date.year()), static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day()))};
}

inline int monthOf(int day) {
  const CivilDate date = dateOf(day);
  return (12 * date.year) + date.month - 1;
}

inline int firstDayOf(int month) {
  const int year = floorDiv(month, 12);
  const auto date = std::chrono::year(year) / (month - (12 * year) + 1) / 1;
  return static_cast<int>(std::chrono::sys_days(date).time_since_epoch().count());
}

}  // namespace hg::series
