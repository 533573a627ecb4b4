#include "data/table/dates.h"

#include <array>
#include <cmath>
#include <utility>

#include "data/table/cells.h"

namespace hg::sheet {
namespace {

constexpr double kDay = 86'400'000;
constexpr size_t kLongestDate = 80;
constexpr std::array<std::string_view, 12> kMonths = {
    "jan|january", "feb|february", "mar|march",          "apr|april",   "may",          "jun|june",
    "jul|july",    "aug|august",   "sep|sept|september", "oct|october", "nov|november", "dec|december"};
constexpr std::string_view kWeekdays =
    "mon|tue|wed|thu|fri|sat|sun|monday|tuesday|wednesday|thursday|friday|saturday|sunday";

std::optional<double> midnight(int year, int month, int day) {
  constexpr std::array<int, 13> kDaysBefore = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
  constexpr int kDaysBefore1970 = 719'162;
  if (year < 1 || month < 1 || month > 12 || day < 1) return {};
  const int leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 1 : 0;
  if (day > kDaysBefore[month] - kDaysBefore[month - 1] + (month == 2 ? leap : 0)) return {};
  const int past = year - 1;
  const int inYear = kDaysBefore[month - 1] + (month > 2 ? leap : 0) + day - 1;
  const int days = (365 * past) + (past / 4) - (past / 100) + (past / 400) + inYear - kDaysBefore1970;
  return days * kDay;
}

/// A run of digits, or a month's name.
struct Part {
  int value = 0;
  int digits = 0;

  bool isMonthName() const { return digits == 0 && value > 0; }
  bool isShort() const { return digits == 1 || digits == 2; }
  /// Zero if it cannot be a year. Two digits are one of the hundred years from `first`.
  int year(int first) const {
    if (digits == 2) return first + ((value + 100 - (first % 100)) % 100);
    return digits == 4 ? value : 0;
  }
};

struct Cursor {
  const char* at;
  const char* end;

  [[gnu::always_inline]] char peek() const { return at == end ? '\0' : *at; }
  bool take(char wanted) {
    if (at == end || *at != wanted) return false;
    ++at;
    return true;
  }
  void skipSpaces() {
    while (const size_t size = leadingSpace({at, end})) at += size;
  }
  Part number() {
    Part part;
    for (; isDigit(peek()) && part.digits < 9; ++at, ++part.digits) part.value = (part.value * 10) + (*at - '0');
    return part;
  }
  /// Takes the next word if it is in the list.
  bool takeWord(std::string_view list) {
    const char* stop = at;
    while (stop != end && isLetter(*stop)) ++stop;
    if (stop == at || !isAmong({at, stop}, list)) return false;
    at = stop;
    return true;
  }
  Part part() {
    if (isDigit(peek())) {
      const Part read = number();
      if (isLetter(peek()) && peek() != 'T') takeWord("st|nd|rd|th");
      return read;
    }
    for (int month = 0; month < 12; ++month) {
      if (takeWord(kMonths[month])) return {month + 1, 0};
    }
    return {};
  }
  /// The mark between two parts, or zero.
  char mark() {
    const char first = peek();
    if (first != '-' && first != '/' && first != '.' && first != ',' && first != ' ') return 0;
    ++at;
    while (peek() == ' ') ++at;
    return first;
  }
};

/// Minutes ahead of UTC.
std::optional<int> readZone(Cursor& cursor) {
  cursor.takeWord("z|utc|gmt");
  const int sign = cursor.peek() == '-' ? -1 : 1;
  if (!cursor.take('+') && !cursor.take('-')) return 0;
  const Part first = cursor.number();
  if (first.digits == 4) return sign * ((first.value / 100 * 60) + (first.value % 100));
  const int minutes = cursor.take(':') ? cursor.number().value : 0;
  if (!first.isShort() || minutes > 59) return {};
  return sign * ((first.value * 60) + minutes);
}

/// The rest of the cell, as milliseconds since midnight in UTC.
std::optional<double> readTime(Cursor cursor) {
  const Part hour = cursor.number();
  if (!hour.isShort() || !cursor.take(':')) return {};
  const Part minute = cursor.number();
  const Part second = cursor.take(':') ? cursor.number() : Part{0, 2};
  if (minute.digits != 2 || second.digits != 2 || hour.value > 24 || minute.value > 59 || second.value > 60) return {};
  double milliseconds = 0;
  if (cursor.take('.') || cursor.take(',')) {
    for (double unit = 100; isDigit(cursor.peek()); unit /= 10) milliseconds += unit * (*cursor.at++ - '0');
  }
  cursor.skipSpaces();
  int hours = hour.value;
  const bool isAfternoon = cursor.takeWord("pm");
  if (isAfternoon || cursor.takeWord("am")) hours = (hours % 12) + (isAfternoon ? 12 : 0);
  cursor.skipSpaces();
  const auto zone = readZone(cursor);
  cursor.skipSpaces();
  // JavaScript adds the zone's name in brackets.
  if (!zone || (cursor.at != cursor.end && cursor.peek() != '(')) return {};
  return (((((hours * 60) + minute.value - *zone) * 60) + second.value) * 1000.0) + milliseconds;
}

Date certain(std::optional<double> time) { return {time, time}; }

Date inYear(Date date, Part year) {
  date.year = year.value;
  date.hasShortYear = year.digits == 2;
  return date;
}

Date monthAlone(Part a, char mark, Part b) {
  const bool isNumeric = mark == '-' || mark == '/';
  const auto [year, month] = a.digits == 4 ? std::pair(a, b) : std::pair(b, a);
  if (year.digits != 4 || !(month.isMonthName() || (isNumeric && month.digits == 2))) return {};
  return inYear(certain(midnight(year.value, month.value, 1)), year);
}

/// The day and the month, in either order, of a date that ends with its year.
Date dayOf(Part a, char mark, Part b, Part c, int year) {
  if (a.isMonthName()) return b.isShort() ? certain(midnight(year, a.value, b.value)) : Date{};
  if (!a.isShort()) return {};
  const auto dayFirst = midnight(year, b.value, a.value);
  if (b.isMonthName()) return certain(dayFirst);
  // 1.2.10 is a version.
  if (mark == '.' && c.digits == 2 && a.digits + b.digits < 4) return {};
  // Wherever dates have dots, the day comes first.
  if (mark == '.' && dayFirst) return certain(dayFirst);
  return {dayFirst, midnight(year, a.value, b.value)};
}

Date readDay(Cursor& cursor, int firstYear) {
  const Part a = cursor.part();
  const char mark = cursor.mark();
  if (mark == 0) return {};
  const Part b = cursor.part();
  if (cursor.at == cursor.end) return monthAlone(a, mark, b);
  const char secondMark = cursor.mark();
  const Part c = cursor.part();

  const bool hasMonthName = a.isMonthName() || b.isMonthName();
  if (!hasMonthName && (!b.isShort() || mark != secondMark || mark == ' ' || mark == ',')) return {};
  if (a.digits == 4) return c.isShort() ? inYear(certain(midnight(a.value, b.value, c.value)), a) : Date{};
  return inYear(dayOf(a, mark, b, c, c.year(firstYear)), c);
}

}  // namespace

Date parseDate(std::string_view cell, int firstYear) {
  if (cell.size() < 4 || cell.size() > kLongestDate) return {};
  Cursor cursor{cell.data(), cell.data() + cell.size()};
  if (cell[1] == ':' || cell[2] == ':') return certain(readTime(cursor));
  if (cursor.takeWord(kWeekdays)) cursor.mark();
  Date date = readDay(cursor, firstYear);
  if (cursor.at == cursor.end || !date.isValid()) return date;
  if (!cursor.take('T') && cursor.mark() == 0) return {};
  const auto time = readTime(cursor);
  if (!time) return {};
  if (date.dayFirst) *date.dayFirst += *time;
  if (date.monthFirst) *date.monthFirst += *time;
  return date;
}

std::optional<double> dateOfNumber(double number) {
  constexpr double kSerialOf1970 = 25'569;
  if (number < 0 || number > 1e14) return {};
  const bool isWhole = number == std::floor(number);
  if (isWhole && number >= 1500 && number <= 2500) return midnight(static_cast<int>(number), 1, 1);
  if (number < 1e6) return std::round((number - kSerialOf1970) * kDay);
  if (number >= 1e8) return number < 1e11 ? number * 1000 : number;
  const int packed = static_cast<int>(number);
  return isWhole ? midnight(packed / 10'000, packed / 100 % 100, packed % 100) : std::nullopt;
}

}  // namespace hg::sheet
