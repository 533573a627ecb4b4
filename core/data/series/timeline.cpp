#include "data/series/timeline.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <limits>
#include <string_view>

#include "base/shape.h"

namespace hg::series {
namespace {

using Unit = Clock::Unit;
constexpr double kMonth = kDay * 365.2425 / 12;
/// About the year 30000, where std::chrono's calendar ends.
constexpr double kLastDate = 9e14;

struct Span {
  std::string_view name;
  double milliseconds;
};
constexpr std::array kSpans = {Span{"year", 12 * kMonth}, Span{"month", kMonth}, Span{"week", 7 * kDay},
                               Span{"day", kDay},         Span{"h", 3'600'000},  Span{"min", 60'000},
                               Span{"s", 1000},           Span{"ms", 1}};

int dayOf(double time) { return static_cast<int>(std::floor(std::clamp(time, -kLastDate, kLastDate) / kDay)); }
int floorDiv(int a, int b) { return (a / b) - (a % b < 0 ? 1 : 0); }
/// From 0 for Monday.
int weekdayOf(int day) { return day + 3 - (7 * floorDiv(day + 3, 7)); }
int weekdaysBefore(int day) { return (5 * floorDiv(day + 3, 7)) + std::min(weekdayOf(day), 4); }

std::chrono::year_month_day dateOf(double time) { return {std::chrono::sys_days(std::chrono::days(dayOf(time)))}; }
int monthOf(double time) {
  const auto date = dateOf(time);
  return (12 * static_cast<int>(date.year())) + static_cast<int>(static_cast<unsigned>(date.month())) - 1;
}
int firstDayOf(int month) {
  const int year = floorDiv(month, 12);
  const auto date = std::chrono::year(year) / (month - (12 * year) + 1) / 1;
  return static_cast<int>(std::chrono::sys_days(date).time_since_epoch().count());
}

/// Something that happened to some of the rows.
struct Occurrences {
  int count = 0;
  int firstRow = 0;

  void add(int row) { firstRow = count++ == 0 ? row : firstRow; }
  void tell(std::vector<DataWarning>& warnings, const char* code, const std::string& what) const {
    if (count > 0) warnings.push_back({code, cat(what, " (", count, " in all, first at row ", firstRow, ")")});
  }
};

/// The median distance between the distinct stamps of a recording, or 0 if there is none.
double usualDistance(const Stamps& stamps, const std::vector<int32_t>& order) {
  std::vector<double> distances;
  for (size_t i = 1; i < order.size(); ++i) {
    const double distance = stamps.times[order[i]] - stamps.times[order[i - 1]];
    if (stamps.groups[order[i]] == stamps.groups[order[i - 1]] && distance > 0) distances.push_back(distance);
  }
  if (distances.empty()) return 0;
  const auto middle = distances.begin() + ((sizeOf(distances) - 1) / 2);
  std::ranges::nth_element(distances, middle);
  if (*middle == std::floor(*middle) || *middle > 1e4 || *middle < 1e-30) return *middle;
  // Four digits, since 0.3 - 0.2 is not quite 0.1.
  double power = 1;
  while (*middle * power < 1000) power *= 10;
  return std::round(*middle * power) / power;
}

Clock clockFor(const Stamps& stamps, const std::vector<int32_t>& order, double usual) {
  if (!stamps.dated) return {Unit::number, usual};
  const double months = std::round(usual / kMonth);
  // Four weeks are not a month.
  if (months >= 1 && usual > 29.5 * kDay && std::abs(usual - (months * kMonth)) < 2 * kDay)
    return {Unit::month, months};
  const auto onWeekday = [&](int row) { return weekdayOf(dayOf(stamps.times[row])) < 5; };
  if (usual == kDay && std::ranges::all_of(order, onWeekday)) return {Unit::weekday, 1};
  return {Unit::millisecond, usual};
}

double lengthOf(const Clock& clock) {
  return clock.step * (clock.unit == Unit::month ? kMonth : clock.unit == Unit::weekday ? kDay : 1);
}

Result<Clock> readStep(const Json& step, bool dated) {
  const std::string& text = step.string();
  const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const double count = step.isString() ? Json::parse(text.substr(0, digits)).value_or(Json()).number() : step.number();
  std::string_view name = std::string_view(text).substr(digits);
  if (name.starts_with(' ')) name.remove_prefix(1);
  if (name.size() > 3 && name.ends_with('s')) name.remove_suffix(1);
  if (!dated) {
    if (count > 0 && count <= Range::kUnbounded && name.empty()) return Clock{Unit::number, count};
    return fail("invalidOption", "step: expected a positive number in the time column's units but got ", quote(step));
  }
  for (const Span& span : kSpans) {
    if (span.name != name || count <= 0 || count * span.milliseconds > 1200 * kMonth) continue;
    if (span.milliseconds < kMonth) return Clock{Unit::millisecond, count * span.milliseconds};
    if (count == std::floor(count)) return Clock{Unit::month, count * std::round(span.milliseconds / kMonth)};
  }
  return fail("invalidOption", "step: expected a number with ms, s, min, h, day, week, month or year, such as ",
              "\"15min\", but got ", quote(step));
}

Result<Clock> chooseClock(const Stamps& stamps, const std::vector<int32_t>& order, const Json& step) {
  const double usual = usualDistance(stamps, order);
  if (step.isNull()) {
    if (usual > 0) return clockFor(stamps, order, usual);
    return fail("invalidData", "no recording has two different times; check the options time and group");
  }
  Clock clock = HG_TRY(step.isObject() ? readAs<Clock>(step, {"the model's clock", "invalidFile"})
                                       : readStep(step, stamps.dated));
  const double ratio = usual / lengthOf(clock);
  if (!step.isObject()) {
    clock.averaged = ratio < 0.75;
  } else if (usual > 0 && (ratio >= 1.5 || (ratio <= 0.6 && !clock.averaged))) {
    return fail("invalidData", "the model learned from steps of ", clock.describe(), " but these rows are ",
                clockFor(stamps, order, usual).describe(), " apart; give rows at its rate, or train at theirs");
  }
  return clock;
}

/// Fills in `order`, and gives how many rows repeat the time of the one before.
Occurrences sortRows(const Stamps& stamps, Timeline& line) {
  Occurrences unplaced;
  for (int row = 0; row < sizeOf(stamps.times); ++row) {
    if (std::abs(stamps.times[row]) < Range::kUnbounded && stamps.groups[row] >= 0) {
      line.order.push_back(row);
    } else {
      unplaced.add(stamps.sourceRows[row]);
    }
  }
  const auto key = [&](int row) { return std::pair(stamps.groups[row], stamps.times[row]); };
  if (!std::ranges::is_sorted(line.order, {}, key)) std::ranges::stable_sort(line.order, {}, key);
  Occurrences unsorted;
  Occurrences repeated;
  for (size_t i = 1; i < line.order.size(); ++i) {
    const int row = line.order[i];
    const int before = line.order[i - 1];
    if (stamps.groups[row] == stamps.groups[before] && row < before) unsorted.add(stamps.sourceRows[row]);
    if (key(row) == key(before)) repeated.add(stamps.sourceRows[row]);
  }
  unplaced.tell(line.warnings, "unplacedRows", "rows with no time or no group are left out");
  unsorted.tell(line.warnings, "unsortedTimes", "rows that were out of order are sorted by time");
  repeated.tell(line.warnings, "repeatedTimes", "rows that repeat a time are averaged");
  return repeated;
}

void addStep(Timeline& line, double time, int group, int row, bool follows) {
  line.depths.push_back(follows ? line.depths.back() + 1 : 0);
  line.times.push_back(time);
  line.groups.push_back(group);
  line.rows.push_back(row);
}

Result<> placeRows(const Stamps& stamps, int maxGap, Timeline& line) {
  const Clock& clock = line.clock;
  Occurrences uneven;
  Occurrences bridged;
  Occurrences broken;
  for (const int row : line.order) {
    const double time = clock.averaged ? clock.startOf(stamps.times[row]) : stamps.times[row];
    const int group = stamps.groups[row];
    const bool sameGroup = !line.groups.empty() && line.groups.back() == group;
    const double previous = sameGroup ? line.times.back() : time;
    const double distance = clock.position(time) - clock.position(previous);
    const double advance = std::round(distance);
    const bool follows = sameGroup && advance <= maxGap + 1;
    if (follows && std::abs(distance - advance) > 0.25) uneven.add(stamps.sourceRows[row]);
    if (sameGroup && advance > 1) (follows ? bridged : broken).add(stamps.sourceRows[row]);
    for (int i = 1; follows && i < advance; ++i) addStep(line, clock.after(previous, i), group, -1, true);
    if (follows && advance == 0) {
      line.rows.back() = row;
    } else {
      addStep(line, time, group, row, follows);
    }
    line.stepOf.push_back(line.size() - 1);
    if (line.size() > kMaxCells / 8) {
      return fail("tooLarge", "the series has more than ", kMaxCells / 8, " steps; set a longer step");
    }
  }
  uneven.tell(line.warnings, "unevenTimes",
              cat("uneven times are moved to the nearest step of ", clock.describe(), "; a longer step averages them"));
  bridged.tell(line.warnings, "shortGaps", cat("gaps of up to ", maxGap, " steps are filled with the values before"));
  broken.tell(line.warnings, "longGaps", cat("no window crosses a gap of more than ", maxGap, " steps"));
  return {};
}

}  // namespace

double Clock::position(double time) const {
  if (unit == Unit::weekday) return weekdaysBefore(dayOf(time));
  return (unit == Unit::month ? monthOf(time) : time) / step;
}

double Clock::after(double time, int steps) const {
  const int day = dayOf(time);
  if (unit == Unit::weekday) {
    const int count = weekdaysBefore(day) + steps;
    return time + (kDay * (count + (2 * floorDiv(count, 5)) - 3 - day));
  }
  if (unit != Unit::month) return time + (steps * step);
  const int month = monthOf(time);
  const int later = month + static_cast<int>(steps * step);
  const int last = firstDayOf(later + 1) - 1;
  const bool atEnd = day + 1 == firstDayOf(month + 1);
  return time + (kDay * ((atEnd ? last : std::min(firstDayOf(later) + day - firstDayOf(month), last)) - day));
}

double Clock::startOf(double time) const {
  // Weeks start on Monday, and 1970 started on a Thursday.
  const double origin = unit == Unit::millisecond && step == 7 * kDay ? -3 * kDay : 0;
  const double start = origin + (std::floor(position(time - origin) + 1e-9) * step);
  return unit == Unit::month ? kDay * firstDayOf(static_cast<int>(start)) : start;
}

std::string Clock::describe() const {
  if (unit == Unit::number) return cat(step);
  if (unit == Unit::weekday) return "1 weekday";
  if (unit == Unit::month) return cat(step, step == 1 ? " month" : " months");
  for (const Span& span : std::span(kSpans).subspan(2)) {
    const double count = step / span.milliseconds;
    if (count == std::floor(count)) return cat(count, " ", span.name, count > 1 && step >= count * kDay ? "s" : "");
  }
  return cat(step, " ms");
}

void Clock::declare(Fields& f) {
  f.title("SeriesClock", "How far apart the steps of a series are.");
  f.add("unit", unit).oneOf({"number", "millisecond", "weekday", "month"}).required();
  f.add("step", step).range(Range::positive()).required();
  f.add("averaged", averaged);
}

Result<> Clock::check(const Place& place) const {
  constexpr Range kMonths = Range::whole(1, 120'000);
  if (unit == Unit::month && !kMonths.holds(step)) return place.mustBe("step", kMonths.describe(), step);
  return {};
}

Column Timeline::gather(std::span<const double> byRow, bool coded) const {
  Column column{std::vector<double>(times.size(), std::numeric_limits<double>::quiet_NaN()), coded};
  int count = 0;
  for (size_t i = 0; i < order.size(); ++i) {
    if (i > 0 && stepOf[i] != stepOf[i - 1]) count = 0;
    const double value = byRow[order[i]];
    if (!std::isfinite(value)) continue;
    double& mean = column.values[stepOf[i]];
    mean = ++count == 1 || coded ? value : mean + ((value - mean) / count);
  }
  return column;
}

Result<Timeline> layOut(const Stamps& stamps, const Json& step, int maxGap) {
  Timeline line;
  const Occurrences repeated = sortRows(stamps, line);
  if (line.order.empty()) return fail("invalidData", "no row has a time; check the options time and group");
  line.clock = HG_TRY(chooseClock(stamps, line.order, step));
  // Averaging would blend recordings that only the user can tell apart.
  if (repeated.count > sizeOf(line.order) / 4 && !line.clock.averaged && (step.isNull() || step.isObject())) {
    return fail("invalidData", repeated.count, " of ", line.order.size(), " rows repeat a time, first at row ",
                repeated.firstRow, "; if these are several recordings, name their column with the option group; ",
                "otherwise train with the option step to average them, or with no time column");
  }
  if (repeated.count > sizeOf(line.order) / 4 && !step.isObject()) line.clock.averaged = true;
  HG_TRY(placeRows(stamps, maxGap, line));
  return line;
}

}  // namespace hg::series
