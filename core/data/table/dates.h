// Dates and times as people write them. The result is milliseconds since 1970, in UTC unless the cell names an offset.
#pragma once

#include <optional>
#include <string_view>

namespace hg::sheet {

/// A cell read with the day first and with the month first. The two are equal where the order does not matter.
struct Date {
  std::optional<double> dayFirst;
  std::optional<double> monthFirst;
  /// The year as it was written, or -1 if there was none.
  int year = -1;
  bool hasShortYear = false;

  bool isValid() const { return dayFirst || monthFirst; }
};

/// Takes a trimmed cell. A time alone falls on 1 January 1970, and a month alone on its first day. A year of two digits
/// is one of the hundred from `firstYear`.
Date parseDate(std::string_view cell, int firstYear = 2000);

/// A number in a column of dates, by its size: a year, a spreadsheet's serial day, yyyymmdd, or Unix seconds or
/// milliseconds.
std::optional<double> dateOfNumber(double number);

}  // namespace hg::sheet
