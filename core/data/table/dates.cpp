#include "data/table/dates.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <string>
#include <utility>

#include "data/pipeline/months.h"
#include "data/pipeline/names.h"
#include "data/table/cells.h"

namespace hg::sheet {
namespace {

constexpr size_t kLongestDate = 80;
constexpr std::string_view kWeekdays =
    "mon|tue|tues|wed|thu|thur|thurs|fri|sat|sun|monday|tuesday|wednesday|thursday|friday|saturday|sunday";

struct Zone {
  std::string_view names;
  int minutes;
};

/// Of names that several zones share, CST is North America's, BST is Britain's and IST is India's.
constexpr std::array kZones = std::to_array<Zone>({
    {"z|utc|gmt|ut|wet", 0},
    {"bst|west|cet|mez|wat", 60},
    {"cest|mesz|eet|sast|cat", 120},
    {"eest|msk|eat", 180},
    {"pkt", 300},
    {"ist", 330},
    {"ict|wib", 420},
    {"hkt|sgt|awst|pht|myt", 480},
    {"jst|kst", 540},
    {"acst", 570},
    {"aest", 600},
    {"acdt", 630},
    {"aedt", 660},
    {"nzst", 720},
    {"nzdt", 780},
    {"ndt", -150},
    {"adt|brt|art", -180},
    {"nst", -210},
    {"ast|edt", -240},
    {"est|cdt", -300},
    {"cst|mdt", -360},
    {"mst|pdt", -420},
    {"pst|akdt", -480},
    {"akst", -540},
    {"hst", -600},
});

/// The year before the first of each Japanese era.
constexpr std::array<std::pair<std::string_view, int>, 3> kEras = {{{"令和", 2018}, {"平成", 1988}, {"昭和", 1925}}};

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
  [[gnu::always_inline]] bool isDone() const { return at == end; }
  [[gnu::always_inline]] bool isAtWide() const { return static_cast<uint8_t>(peek()) >= 0x80; }
  [[gnu::always_inline]] bool take(char wanted) {
    if (at == end || *at != wanted) return false;
    ++at;
    return true;
  }
  /// Takes the first of these that comes next, and the spaces after it.
  bool takeAny(std::initializer_list<std::string_view> texts) {
    for (const std::string_view text : texts) {
      if (!std::string_view(at, end).starts_with(text)) continue;
      at += text.size();
      skipSpaces();
      return true;
    }
    return false;
  }
  void skipSpaces() {
    while (const size_t size = leadingSpace({at, end})) at += size;
  }
  [[gnu::always_inline]] Part number() {
    Part part;
    for (; isDigit(peek()) && part.digits < 9; ++at, ++part.digits) part.value = (part.value * 10) + (*at - '0');
    return part;
  }
  /// The letters that come next: Latin, Greek or Cyrillic.
  std::string_view word() const {
    const char* stop = at;
    while (stop != end) {
      const auto lead = static_cast<uint8_t>(*stop);
      const bool isPair = lead >= 0xc3 && lead <= 0xd3 && end - stop > 1;
      if (!isPair && !isLetter(*stop)) break;
      stop += isPair ? 2 : 1;
    }
    return {at, stop};
  }
  /// Takes the next word if it is in the list.
  bool takeWord(std::string_view list) {
    const std::string_view next = word();
    if (next.empty() || !isAmong(next, list)) return false;
    at += next.size();
    return true;
  }
  Part part() {
    if (isDigit(peek())) {
      const Part read = number();
      if (isLetter(peek()) && peek() != 'T') takeWord("st|nd|rd|th|er");
      return read;
    }
    const std::string_view name = word();
    const auto month = data::monthOfName(name);
    if (!month) return {};
    at += name.size();
    // The dot of a short name is no mark where another follows it.
    if (end - at > 1 && at[0] == '.' && (at[1] == '-' || at[1] == '/' || at[1] == ',')) ++at;
    return {*month, 0};
  }
  /// The mark between two parts, or zero. It takes the "de" of "2 de enero" too.
  char mark() {
    const char first = peek();
    if (first != '-' && first != '/' && first != '.' && first != ',' && first != ' ') return 0;
    ++at;
    if (isDigit(peek())) return first;
    skipSpaces();
    if ((peek() == 'd' || peek() == 'o') && takeWord("de|del|of")) skipSpaces();
    return first;
  }
};

/// What follows a day.
struct Time {
  /// Since midnight, on the cell's own clock.
  double milliseconds = 0;
  std::optional<int> offset;
};

/// False for an offset that is cut short.
bool readZone(Cursor& cursor, std::optional<int>& offset) {
  for (auto zone = kZones.begin(); zone != kZones.end() && isLetter(cursor.peek()) && !offset; ++zone) {
    if (cursor.takeWord(zone->names)) offset = zone->minutes;
  }
  cursor.skipSpaces();
  const bool isBehind = cursor.take('-') || (cursor.isAtWide() && cursor.takeAny({"\u2212"}));
  if (!isBehind && !cursor.take('+')) return true;
  const Part first = cursor.number();
  const int hours = first.digits == 4 ? first.value / 100 : first.value;
  int minutes = first.digits == 4 ? first.value % 100 : 0;
  if (first.isShort() && cursor.take(':')) minutes = cursor.number().value;
  if ((!first.isShort() && first.digits != 4) || hours > 23 || minutes > 59) return false;
  offset = (isBehind ? -1 : 1) * ((hours * 60) + minutes);
  // Go and git may name the zone as well.
  cursor.skipSpaces();
  cursor.at += cursor.word().size();
  return true;
}

/// The hours that a word such as "pm" adds to the clock.
std::optional<int> readHalfDay(Cursor& cursor) {
  if (cursor.isAtWide()) {
    if (cursor.takeAny({"上午", "午前", "오전", "凌晨", "早上"})) return 0;
    return cursor.takeAny({"下午", "午後", "오후", "晚上"}) ? std::optional(12) : std::nullopt;
  }
  if (!isLetter(cursor.peek())) return {};
  if (cursor.takeWord("am") || cursor.takeAny({"a.m.", "a. m.", "A.M."})) return 0;
  return cursor.takeWord("pm") || cursor.takeAny({"p.m.", "p. m.", "P.M."}) ? std::optional(12) : std::nullopt;
}

/// After a day, a time may also have dots, an h or no marks at all. Alone, those would be other things.
std::optional<Time> readTime(Cursor& cursor, bool followsDay) {
  std::optional<int> half = cursor.isAtWide() ? readHalfDay(cursor) : std::nullopt;
  Part hour = cursor.number();
  Part minute{0, 2};
  Part second{0, 2};
  const char mark = cursor.peek();
  bool isHourAlone = false;
  bool hasSeconds = false;
  if (mark == ':' || (followsDay && (mark == '.' || mark == 'h'))) {
    ++cursor.at;
    minute = cursor.number();
    hasSeconds = cursor.take(mark);
    if (hasSeconds) second = cursor.number();
  } else if (followsDay && (hour.digits == 4 || hour.digits == 6)) {
    const int packed = hour.digits == 4 ? 100 * hour.value : hour.value;
    hour = {packed / 10'000, 2};
    minute.value = packed / 100 % 100;
    second.value = packed % 100;
  } else if (cursor.takeAny({"時", "时", "点", "點", "시"})) {
    if (isDigit(cursor.peek())) minute.value = cursor.number().value;
    if (cursor.takeAny({"分", "분"}) && isDigit(cursor.peek())) second.value = cursor.number().value;
    cursor.takeAny({"秒", "초"});
  } else {
    isHourAlone = true;
  }
  if (!hour.isShort() || minute.digits != 2 || second.digits != 2) return {};
  if (hour.value > 24 || minute.value > 59 || second.value > 60) return {};
  Time time;
  if (cursor.take('.') || cursor.take(',')) {
    for (double unit = 100; isDigit(cursor.peek()); unit /= 10) time.milliseconds += unit * (*cursor.at++ - '0');
  }
  if (cursor.take('Z')) time.offset = 0;
  if (!cursor.isDone()) {
    cursor.skipSpaces();
    if (!half) half = readHalfDay(cursor);
    if (isLetter(cursor.peek())) cursor.takeWord("uhr");
    cursor.skipSpaces();
    // With neither a day nor seconds, 09:00-10:00 is an interval, which goes by its start.
    if (!followsDay && !hasSeconds && !time.offset && cursor.takeAny({"-", "\u2013"})) {
      cursor.skipSpaces();
      if (!cursor.number().isShort() || !cursor.take(':') || cursor.number().digits != 2) return {};
      cursor.skipSpaces();
      readHalfDay(cursor);
    }
    if (!readZone(cursor, time.offset)) return {};
    cursor.skipSpaces();
  }
  if (isHourAlone && (half ? hour.value > 12 : !followsDay || hour.digits != 2)) return {};
  const int hours = half ? (hour.value % 12) + *half : hour.value;
  time.milliseconds += ((((hours * 60) + minute.value) * 60) + second.value) * 1000.0;
  return time;
}

Date certain(std::optional<double> time) { return {time, time}; }

Date inYear(Date date, Part year) {
  date.year = year.value;
  date.hasShortYear = year.digits == 2;
  return date;
}

Date at(Date date, const Time& time, Date::Form form) {
  const double shift = time.milliseconds - (time.offset.value_or(0) * kMinuteMs);
  if (date.dayFirst) *date.dayFirst += shift;
  if (date.monthFirst) *date.monthFirst += shift;
  date.offset = time.offset;
  date.form = form;
  return date;
}

Date monthAlone(Part a, char mark, Part b, int firstYear) {
  const bool isNumeric = mark == '-' || mark == '/';
  const bool isYearFirst = a.digits == 4 || b.isMonthName();
  const auto [year, month] = isYearFirst ? std::pair(a, b) : std::pair(b, a);
  if (!month.isMonthName() && !(isNumeric && month.digits == 2 && year.digits == 4)) return {};
  Date date = inYear(certain(midnight(year.year(firstYear), month.value, 1)), year);
  if (date.hasShortYear && mark == 0) return {};
  if (date.hasShortYear) date.form = isYearFirst ? Date::Form::numberThenMonth : Date::Form::monthThenNumber;
  return date;
}

Date quarterOf(Part year, Part quarter, int firstYear) {
  if (quarter.digits != 1) return {};
  return inYear(certain(midnight(year.year(firstYear), (3 * quarter.value) - 2, 1)), year);
}

/// ISO 8601's weeks start on Monday, and the first holds 4 January.
Date weekOf(Part year, Part week, int weekday) {
  const auto fourth = midnight(year.value, 1, 4);
  if (!fourth || !week.isShort() || week.value < 1 || week.value > 53 || weekday < 1 || weekday > 7) return {};
  // 1 January 1970 was a Thursday.
  const int sinceMonday = ((static_cast<int>(*fourth / kDayMs) % 7) + 10) % 7;
  return inYear(certain(*fourth + (((7 * (week.value - 1)) + weekday - 1 - sinceMonday) * kDayMs)), year);
}

/// 2023Q1, Q1 2023, 1Q23, 2023M01 and 2023-W05-3.
Date readPeriod(Cursor cursor, int firstYear) {
  const Part first = cursor.number();
  cursor.mark();
  const std::string_view letter = cursor.word();
  cursor.at += letter.size();
  const Part second = cursor.number();
  const char mark = cursor.take('\'') ? '\'' : cursor.mark();
  const Part third = cursor.number();
  if (!cursor.isDone()) return {};
  if (first.digits == 0) {
    // With two digits, Q1.10 and Q1-10 are more often a survey's questions.
    const bool isYear = third.digits == 4 || mark == ' ' || mark == '\'';
    return isYear && isAmong(letter, "q|qtr") ? quarterOf(third, second, firstYear) : Date{};
  }
  if (first.digits == 4 && (first.value < 1500 || first.value > 2500)) return {};
  if (first.digits == 4 && isAmong(letter, "w|wk|kw")) return weekOf(first, second, mark == 0 ? 1 : third.value);
  if (first.digits == 1 && sameWord(letter, "q")) return quarterOf(mark == 0 ? second : third, first, firstYear);
  if (first.digits != 4 || mark != 0 || !second.isShort()) return {};
  if (isAmong(letter, "q|qtr")) return quarterOf(first, second, firstYear);
  return sameWord(letter, "m") ? inYear(certain(midnight(first.value, second.value, 1)), first) : Date{};
}

/// What follows the 年 or 년 of a Chinese, Japanese or Korean date.
Date readEastAsianDay(Cursor& cursor, Part year, int firstYear) {
  cursor.takeAny({"第"});
  const Part month = cursor.number();
  if (cursor.takeAny({"季度", "四半期", "분기"})) return quarterOf(year, month, firstYear);
  if (!cursor.takeAny({"月", "월"})) return {};
  const bool hasDay = isDigit(cursor.peek());
  const int day = hasDay ? cursor.number().value : 1;
  if (hasDay) cursor.takeAny({"日", "号", "號", "일"});
  return inYear(certain(midnight(year.year(firstYear), month.value, day)), year);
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

/// The time and then the year, as C's ctime writes them after "Jan 2".
Date readTimeThenYear(Cursor& cursor, Part month, Part day) {
  const auto time = readTime(cursor, true);
  const Part year = cursor.number();
  if (!time || year.digits != 4) return {};
  return at(inYear(certain(midnight(year.value, month.value, day.value)), year), *time, Date::Form::dayAndTime);
}

Date readDay(Cursor& cursor, int firstYear) {
  for (const auto& [name, before] : kEras) {
    if (!cursor.isAtWide()) break;
    if (!cursor.takeAny({name})) continue;
    const Part year{before + (cursor.takeAny({"元"}) ? 1 : cursor.number().value), 4};
    return cursor.takeAny({"年"}) ? readEastAsianDay(cursor, year, firstYear) : Date{};
  }
  const Part a = cursor.part();
  if (a.digits == 0 && !a.isMonthName()) return {};
  if (cursor.isAtWide() && cursor.takeAny({"年", "년"})) return readEastAsianDay(cursor, a, firstYear);
  if (a.digits == 8 && a.value >= 19'000'000 && a.value < 21'000'000) {
    // Digits alone are a number, until their column shows otherwise.
    if (cursor.peek() != 'T' && cursor.peek() != ' ') return {};
    return inYear(certain(midnight(a.value / 10'000, a.value / 100 % 100, a.value % 100)), {a.value / 10'000, 4});
  }
  char mark = cursor.mark();
  if (a.isMonthName() && cursor.take('\'')) mark = '\'';
  const Part b = cursor.part();
  const bool hasMonthName = a.isMonthName() || b.isMonthName();
  if (mark == 0 && !hasMonthName) return {};
  if (cursor.isDone()) return monthAlone(a, mark, b, firstYear);
  const char secondMark = cursor.mark();
  const Cursor third = cursor;
  const Part c = cursor.part();
  if (a.isMonthName() && c.isShort() && cursor.peek() == ':') return readTimeThenYear(cursor = third, a, b);

  if (!hasMonthName && (!b.isShort() || mark != secondMark || mark == ' ' || mark == ',')) return {};
  if (a.digits == 4) return c.isShort() ? inYear(certain(midnight(a.value, b.value, c.value)), a) : Date{};
  return inYear(dayOf(a, mark, b, c, c.year(firstYear)), c);
}

/// An English weekday, or a word with a comma after it, as weekdays of other languages have.
void skipWeekday(Cursor& cursor) {
  if (!cursor.takeWord(kWeekdays)) {
    Cursor after{cursor.at + cursor.word().size(), cursor.end};
    after.take('.');
    if (after.at == cursor.at || after.peek() != ',' || data::monthOfName(cursor.word())) return;
    cursor = after;
  }
  cursor.take('.');
  cursor.mark();
}

/// Passes what may stand between a day and its time: marks, "at", the Russian г., and an East Asian weekday.
void skipToTime(Cursor& cursor) {
  if (cursor.take('T') || cursor.take(':') || cursor.take('_')) return;
  cursor.mark();
  if (isDigit(cursor.peek())) return;
  if (cursor.takeWord("at|um|à|г|года|r")) cursor.mark();
  const bool isBracketed = cursor.take('(');
  cursor.takeAny({"星期", "周", "週"});
  cursor.takeAny({"一", "二", "三", "四", "五", "六", "日", "天", "月", "火", "水", "木", "金", "土",  //
                  "월", "화", "수", "목", "금", "토", "일"});
  cursor.takeAny({"曜日", "요일"});
  if (isBracketed) cursor.takeAny({")"});
}

/// JavaScript and Java add the zone's name in brackets.
bool isAtEnd(const Cursor& cursor) { return cursor.isDone() || cursor.peek() == '(' || cursor.peek() == '['; }

Date readDate(Cursor cursor, int firstYear) {
  if (!isDigit(cursor.peek())) skipWeekday(cursor);
  const Date date = readDay(cursor, firstYear);
  if (cursor.isDone() || !date.isValid()) return date;
  skipToTime(cursor);
  if (cursor.isDone()) return date;
  const auto time = readTime(cursor, true);
  return time && isAtEnd(cursor) ? at(date, *time, Date::Form::dayAndTime) : Date{};
}

}  // namespace

Date parseDate(std::string_view cell, int firstYear) {
  if (cell.size() < 3 || cell.size() > kLongestDate) return {};
  Cursor cursor{cell.data(), cell.data() + cell.size()};
  if (isDigit(cell[0]) || std::ranges::any_of(cell, isDigit)) {
    const bool isClock = cell[1] == ':' || cell[2] == ':';
    if (const Date date = isClock ? Date{} : readDate(cursor, firstYear); date.isValid()) return date;
    if (const Date period = isClock ? Date{} : readPeriod(cursor, firstYear); period.isValid()) return period;
    const auto time = readTime(cursor, false);
    if (time && isAtEnd(cursor)) return at(certain(0), *time, Date::Form::time);
  }
  return hasFullWidth(cell) ? parseDate(data::halfWidth(cell), firstYear) : Date{};
}

std::optional<double> parseDottedTime(std::string_view cell) {
  if (cell.size() < 7 || cell.size() > 8 || cell[cell.size() - 3] != '.' || cell[cell.size() - 6] != '.') return {};
  Cursor cursor{cell.data(), cell.data() + cell.size()};
  const auto time = readTime(cursor, true);
  return time && cursor.isDone() ? std::optional(time->milliseconds) : std::nullopt;
}

std::optional<double> midnight(int year, int month, int day) {
  constexpr std::array<int, 13> kDaysBefore = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
  constexpr int kDaysBefore1970 = 719'162;
  if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1) return {};
  const int leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 1 : 0;
  if (day > kDaysBefore[month] - kDaysBefore[month - 1] + (month == 2 ? leap : 0)) return {};
  const int past = year - 1;
  const int inYear = kDaysBefore[month - 1] + (month > 2 ? leap : 0) + day - 1;
  const int days = (365 * past) + (past / 4) - (past / 100) + (past / 400) + inYear - kDaysBefore1970;
  return days * kDayMs;
}

CalendarTime calendarTimeOf(double time) {
  const auto startOf = [](int year, int month) { return midnight(year, month, 1).value_or(0); };
  int year = static_cast<int>(std::clamp(1971 + (time / kDayMs / 365.2425), 1.0, 9999.0));
  while (year > 1 && startOf(year, 1) > time) --year;
  int month = 12;
  while (month > 1 && startOf(year, month) > time) --month;
  const double days = std::floor((time - startOf(year, month)) / kDayMs);
  return {year, month, static_cast<int>(days) + 1, time - startOf(year, month) - (days * kDayMs)};
}

}  // namespace hg::sheet
