#include "data/series/times.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "base/shape.h"
#include "data/pipeline/months.h"
#include "data/pipeline/names.h"
#include "data/series/days.h"

namespace hg::series {
namespace {

using data::Column;
using data::ColumnType;
using Part = TimeColumn::Part;

constexpr const char* kCure =
    "name one with the option time, or set that to none (false in code) to keep the rows' order";

/// In the order of Part: the names that a column may have, and the values that it may hold.
struct PartRule {
  const char* name;
  std::string_view words;
  double least;
  double most;
};
constexpr std::string_view kClockWords =
    "|time|timeofday|clock|hour|hhmm|hhmmss|zeit|uhrzeit|heure|hora|ora|时间|时刻|";
constexpr std::array kParts = {
    PartRule{"whole", "|t|ts|time|timestamp|epoch|seconds|millis|year|frame|step|时间|", 0, 0},
    PartRule{"year", "|year|yr|yyyy|jahr|année|annee|año|ano|anno|年|年份|", 0, 9999},
    PartRule{"quarter", "|quarter|qtr|quartal|trimestre|季度|", 1, 4},
    PartRule{"month", "|month|mon|mo|mnth|monthname|monat|mois|mes|mês|mese|月|月份|", 1, 12},
    PartRule{"week", "|week|wk|weekofyear|woche|kw|semaine|semana|周|", 1, 53},
    PartRule{"day", "|day|dy|dayofmonth|dayofyear|doy|tag|jour|día|dia|giorno|日|", 1, 366},
    PartRule{"clock", kClockWords, 0, 86'400},
    PartRule{"hour", "|hour|hr|hourofday|hourending|hourbeginning|he|time|stunde|heure|hora|ora|时|小时|", 0, 24},
    PartRule{"minute", "|minute|min|minuto|分|分钟|", 0, 59},
    PartRule{"second", "|second|sec|sekunde|seconde|segundo|秒|", 0, 60},
    PartRule{"hhmm", kClockWords, 0, 2400},
    PartRule{"hhmmss", kClockWords, 0, 240'000}};

const PartRule& ruleOf(Part part) { return kParts[static_cast<size_t>(part)]; }

bool isNamedAs(const Column& column, Part part) {
  const std::string label = data::foldLabel(column.name);
  // "time (s)" and "time_ms" are times, but "day_length" and "min_temp" are no parts of one.
  const bool byFirstWord = part == Part::whole || ruleOf(part).words == kClockWords;
  const std::string word = data::foldName(label.substr(0, label.find_first_of(byFirstWord ? " _([" : "([")));
  return ruleOf(part).words.contains(cat("|", word, "|"));
}

bool isClock(const Column& column) { return column.type == ColumnType::date && column.format.timeOfDay == true; }
bool isDate(const Column& column) { return column.type == ColumnType::date && !isClock(column); }

std::vector<double> byRow(const Column& column, std::span<const double> byLevel) {
  std::vector<double> values;
  values.reserve(column.codes.size());
  for (const int code : column.codes) values.push_back(code < 0 ? NAN : byLevel[code]);
  return values;
}

/// A month's name, or the number in a label such as "Q3", "M07" or "3月".
double numberInLabel(const std::string& label, Part part) {
  if (const std::optional<int> month = part == Part::month ? data::monthOfName(label) : std::nullopt) return *month;
  constexpr const char* kDigits = "0123456789";
  const size_t first = label.find_first_of(kDigits);
  const size_t last = label.find_last_of(kDigits);
  if (first == std::string::npos || label.find_first_not_of(kDigits, first) < last) return NAN;
  double number = 0;
  for (size_t i = first; i <= last; ++i) number = (10 * number) + (label[i] - '0');
  return number;
}

/// A clock is in seconds. What the part cannot be is NaN.
std::vector<double> valuesOf(const Column& column, Part part) {
  std::vector<double> values = column.values;
  if (column.isCoded()) {
    std::vector<double> numbers;
    for (const std::string& level : column.levels) numbers.push_back(numberInLabel(level, part));
    values = byRow(column, numbers);
  }
  const bool canBe =
      part == Part::clock ? isClock(column) || column.format.unit == "s" : column.type != ColumnType::date;
  for (double& value : values) {
    if (isClock(column)) value /= 1000;
    if (!canBe || value < ruleOf(part).least || value > ruleOf(part).most) value = NAN;
    if ((part < Part::clock || part >= Part::hhmm) && value != std::floor(value)) value = NAN;
    if (part >= Part::hhmm && (std::fmod(value, 100) > 59 || std::fmod(value, 10'000) > 5959)) value = NAN;
  }
  return values;
}

/// Nearly every value must suit, so that one slip costs only its row.
bool holds(const Column& column, Part part) {
  const auto fitting = std::ranges::count_if(valuesOf(column, part), [](double value) { return !std::isnan(value); });
  return fitting > 0 && static_cast<double>(fitting) >= 0.95 * (column.rows() - column.countMissing());
}

/// Moves a time on by one more of its parts. The parts come from the longest to the shortest.
double refined(double time, Part part, double value, Part before) {
  if (std::isnan(value) || std::isnan(time)) return NAN;
  const auto whole = static_cast<int>(value);
  const int day = dayOf(time);
  switch (part) {
    case Part::whole:
      return value;
    case Part::year:
      return kDay * firstDayOf(12 * (whole + (whole < 69 ? 2000 : whole < 100 ? 1900 : 0)));
    case Part::quarter:
      return kDay * firstDayOf(monthOf(day) + (3 * (whole - 1)));
    case Part::month:
      return kDay * firstDayOf((12 * dateOf(day).year) + whole - 1);
    case Part::week:
      // ISO 8601's first week holds 4 January.
      return kDay * (day + 3 - weekdayOf(day + 3) + (7 * (whole - 1)));
    case Part::day:
      return before == Part::month && monthOf(day + whole - 1) != monthOf(day) ? NAN : time + (kDay * (whole - 1));
    case Part::hour:
      return time + (kHour * value);
    case Part::minute:
      return time + (kMinute * value);
    case Part::hhmm:
      return refined(time, Part::hhmmss, 100 * value, before);
    case Part::hhmmss: {
      const int seconds = (3600 * (whole / 10'000)) + (60 * (whole / 100 % 100)) + (whole % 100);
      return time + (1000.0 * seconds);
    }
    case Part::clock:
    case Part::second:
      return time + (std::round(1e6 * value) / 1000);
  }
  return NAN;
}

int countDistinct(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (!std::ranges::is_sorted(values)) std::ranges::sort(values);
  return static_cast<int>(std::ranges::unique(values).begin() - values.begin());
}

class TimeSearch {
 public:
  TimeSearch(const data::Dataset& dataset, std::span<const int> taken) : dataset_(dataset) {
    for (int i = 0; i < sizeOf(dataset.columns); ++i) {
      if (!std::ranges::contains(taken, i)) free_.push_back(&dataset.columns[i]);
    }
  }

  /// The one column that the time is, or starts from.
  Result<const Column*> first() const {
    std::vector<const Column*> found = where(isDate);
    // Of a date and a timestamp on that date, the timestamp says more.
    if (found.size() == 2 && refines(*found[1], *found[0])) return found[1];
    if (found.size() == 2 && refines(*found[0], *found[1])) return found[0];
    if (found.size() == 2 && keepsPace(*found[0], *found[1])) return found[0];
    const Column* year = found.empty() ? partNamed(Part::year) : nullptr;
    if (year != nullptr && joined(*year).size() > 1) return year;
    if (found.empty()) found = where(isClock);
    if (found.empty())
      found = where([](const Column& each) { return isNamedAs(each, Part::whole) && numbersIn(each); });
    if (found.empty() && year != nullptr) return year;
    if (found.empty()) found = where(isCounter);
    if (found.size() == 1) return found[0];
    std::vector<std::string> names;
    for (const Column* column : found) names.push_back(column->name);
    return fail("invalidData", "expected one column of times but found ",
                found.empty() ? "none" : data::listNames(names), "; ", kCure);
  }

  /// The column with those that refine it, if they tell its repeated values apart; otherwise the column alone.
  std::vector<TimeColumn> joined(const Column& column) const {
    const std::vector<TimeColumn> alone{{column.name}};
    std::vector<TimeColumn> parts = alone;
    const auto add = [&](Part part) {
      const Column* found = partNamed(part);
      if (found != nullptr) parts.push_back({found->name, part});
      return found != nullptr;
    };
    if (!isDate(column)) {
      if (!isNamedAs(column, Part::year) || !holds(column, Part::year)) return alone;
      parts[0].part = Part::year;
      const bool hasMonth = add(Part::month);
      if (!hasMonth && (add(Part::week) || add(Part::quarter))) return isFiner(parts, alone) ? parts : alone;
      if (!add(Part::day)) return hasMonth && isFiner(parts, alone) ? parts : alone;
    } else if (!isWholeDays(column)) {
      return alone;
    }
    const std::vector<TimeColumn> days = parts;
    if (!add(Part::clock) && add(Part::hour) && add(Part::minute)) add(Part::second);
    if (parts.size() == days.size() && !add(Part::hhmm)) add(Part::hhmmss);
    if (isFiner(parts, days)) return parts;
    return isFiner(days, alone) ? days : alone;
  }

 private:
  std::vector<const Column*> where(bool (*suits)(const Column&)) const {
    std::vector<const Column*> found = free_;
    std::erase_if(found, [&](const Column* column) { return !suits(*column); });
    return found;
  }

  const Column* partNamed(Part part) const {
    const auto found =
        std::ranges::find_if(free_, [&](const Column* each) { return isNamedAs(*each, part) && holds(*each, part); });
    if (found != free_.end()) return *found;
    const std::vector<const Column*> clocks = part == Part::clock ? where(isClock) : std::vector<const Column*>();
    return clocks.size() == 1 ? clocks[0] : nullptr;
  }

  bool isFiner(std::span<const TimeColumn> parts, std::span<const TimeColumn> than) const {
    const auto distinct = [&](std::span<const TimeColumn> columns) {
      return countDistinct(readTimes(dataset_, columns).value_or(Times{}).values);
    };
    return parts.size() > than.size() && distinct(parts) >= 1.5 * distinct(than);
  }

  static bool isWholeDays(const Column& dates) {
    return std::ranges::none_of(dates.values, [&](double time) {
      return std::abs(std::fmod(time + (kMinute * dates.format.offsetAt(time)), kDay)) > 0;
    });
  }

  /// As the start and the end of an interval do, or UTC and a local time with its daylight saving.
  static bool keepsPace(const Column& a, const Column& b) {
    double least = INFINITY;
    double most = -INFINITY;
    for (int row = 0; row < a.rows(); ++row) {
      least = std::fmin(least, b.values[row] - a.values[row]);
      most = std::fmax(most, b.values[row] - a.values[row]);
    }
    return std::abs(most - least) <= kHour;
  }

  /// A timer under a rarer name, or a count of days or the like, which never goes back.
  static bool isCounter(const Column& column) {
    const std::optional<std::vector<double>> values = numbersIn(column);
    const std::string label = data::foldLabel(column.name);
    const std::string word = cat("|", data::foldName(label.substr(0, label.find_first_of(" _(["))), "|");
    if (!values || std::string_view("|elapsed|uptime|timer|micros|").contains(word)) return values.has_value();
    return std::string_view("|period|month|week|day|hour|minute|second|").contains(word) &&
           std::ranges::is_sorted(*values) && countDistinct(*values) == column.rows();
  }

  static bool refines(const Column& stamps, const Column& dates) {
    for (int row = 0; row < dates.rows(); ++row) {
      const double wall = stamps.values[row] + (kMinute * stamps.format.offsetAt(stamps.values[row]));
      if (wall < dates.values[row] || wall > dates.values[row] + kDay) return false;
    }
    return isWholeDays(dates) && !isWholeDays(stamps);
  }

  const data::Dataset& dataset_;
  std::vector<const Column*> free_;
};

/// Each column is the part that its name says, or else the next shorter one that it can be.
Result<std::vector<TimeColumn>> namedParts(const data::Dataset& dataset, std::span<const std::string> names) {
  constexpr std::array kUnnamed = {Part::year, Part::month,  Part::day,   Part::clock,
                                   Part::hour, Part::minute, Part::second};
  std::vector<TimeColumn> parts;
  for (const std::string& name : names) {
    const Column& column = dataset.columns[HG_TRY(dataset.find(name, "time"))];
    std::optional<Part> found = isDate(column) ? std::optional(Part::whole) : std::nullopt;
    for (size_t i = 1; i < kParts.size() && !found; ++i) {
      if (isNamedAs(column, static_cast<Part>(i)) && holds(column, static_cast<Part>(i))) found = static_cast<Part>(i);
    }
    for (const Part part : kUnnamed) {
      const Part before = parts.empty()                      ? Part::whole
                          : parts.back().part == Part::whole ? Part::day
                                                             : parts.back().part;
      if (!found && part > before && holds(column, part)) found = part;
    }
    if (!found || std::ranges::contains(parts, *found, &TimeColumn::part)) {
      return fail("invalidData", "the column ", quote(column.name), " adds nothing to the time; the option time takes ",
                  "a date and a time of day, or a year, a month, a day, an hour and so on");
    }
    parts.insert(std::ranges::upper_bound(parts, *found, {}, &TimeColumn::part), {column.name, *found});
  }
  return parts;
}

}  // namespace

void TimeColumn::declare(Fields& f) {
  f.title("SeriesTimeColumn", "A column that tells the time, or a part of it.");
  f.requireAll();
  f.add("name", name);
  f.add("part", part).oneOf(kParts);
}

std::optional<std::vector<double>> numbersIn(const Column& column) {
  if (!column.isCoded()) return column.values;
  if (column.type != ColumnType::id) return {};
  std::vector<double> numbers;
  for (const std::string_view level : column.levels) {
    // JSON has no leading zeros.
    size_t first = 0;
    while (first + 1 < level.size() && level[first] == '0' && level[first + 1] != '.') ++first;
    const Json number = Json::parse(level.substr(first)).value_or(Json());
    if (!number.isNumber()) return {};
    numbers.push_back(number.number());
  }
  return byRow(column, numbers);
}

Result<std::vector<TimeColumn>> findTime(const data::Dataset& dataset, std::span<const std::string> named,
                                         std::span<const int> taken, bool mayJoin) {
  if (named.size() > 1) return namedParts(dataset, named);
  const TimeSearch search(dataset, taken);
  const Column& column =
      named.empty() ? *HG_TRY(search.first()) : dataset.columns[HG_TRY(dataset.find(named[0], "time"))];
  return mayJoin ? search.joined(column) : std::vector<TimeColumn>{{column.name}};
}

Result<Times> readTimes(const data::Dataset& dataset, std::span<const TimeColumn> columns) {
  Times times{columns[0].part == Part::year ? Times::Kind::date : Times::Kind::timeOfDay};
  times.values.resize(dataset.rows());
  Part before = Part::whole;
  for (const auto& [name, part] : columns) {
    const Column& column = dataset.columns[HG_TRY(dataset.find(name, "time"))];
    if (part == Part::whole) {
      std::optional<std::vector<double>> values = numbersIn(column);
      if (!values)
        return fail("invalidData", "the column ", quote(column.name), " holds neither dates nor numbers; ", kCure);
      const auto kind = isDate(column)    ? Times::Kind::date
                        : isClock(column) ? Times::Kind::timeOfDay
                                          : Times::Kind::number;
      times = {kind, *std::move(values), column.format};
      continue;
    }
    const std::vector<double> values = valuesOf(column, part);
    for (size_t row = 0; row < values.size(); ++row)
      times.values[row] = refined(times.values[row], part, values[row], before);
    before = part;
  }
  return times;
}

}  // namespace hg::series
