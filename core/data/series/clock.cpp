#include "data/series/clock.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "base/shape.h"

namespace hg::series {
namespace {

using Unit = Clock::Unit;

struct Span {
  std::string_view name;
  double milliseconds;
};
constexpr std::array kSpans = {
    Span{"year", kYear}, Span{"quarter", 3 * kMonth}, Span{"month", kMonth}, Span{"week", kWeek}, Span{"day", kDay},
    Span{"h", kHour},    Span{"min", kMinute},        Span{"s", 1000},       Span{"ms", 1}};
/// Those whose length never varies.
constexpr auto kEvenSpans = std::span(kSpans).subspan(3);

/// The number with the fewest digits that lies within `tolerance` of a positive one.
double roundest(double value, double tolerance) {
  double up = 1;
  double down = 1;
  while (value / down >= 10) down *= 10;
  while (value * up < 1) up *= 10;
  for (int digits = 1; digits < 15; ++digits) {
    const double rounded = std::round(value * up / down) * down / up;
    if (std::abs(rounded - value) <= tolerance) return rounded;
    down > 1 ? down /= 10 : up *= 10;
  }
  return value;
}

}  // namespace

bool Clock::followsWall() const {
  return local && unit != Unit::number && (calendar || length() >= kDay || (averaged && step > kHour));
}

double Clock::position(double time) const {
  if (calendar) return static_cast<double>(calendar->position(time));
  if (isHalfMonthly()) return time / length();
  return (unit == Unit::month ? monthOf(dayOf(time)) : time) / step;
}

double Clock::next(double time) const {
  if (calendar) return calendar->next(time);
  if (unit != Unit::month) return time + step;
  if (isHalfMonthly()) return time + (15 * kDay);
  const int day = dayOf(time);
  const int month = monthOf(day);
  const int later = month + static_cast<int>(step);
  const int last = firstDayOf(later + 1) - 1;
  const bool atEnd = day + 1 == firstDayOf(month + 1);
  return time + (kDay * ((atEnd ? last : std::min(firstDayOf(later) + day - firstDayOf(month), last)) - day));
}

double Clock::startOf(double time) const {
  if (unit == Unit::month) return kDay * firstDayOf(static_cast<int>(step * std::floor(position(time) + 1e-9)));
  // Weeks start on Monday, and 1970 started on a Thursday.
  const double origin = unit == Unit::millisecond && step == kWeek ? -3 * kDay : 0;
  return origin + (std::floor(((time - origin) / step) + 1e-9) * step);
}

std::vector<int> Clock::seasons() const {
  if (unit == Unit::number) return {};
  const double inWeek = calendar ? calendar->openInWeek() : kWeek / length();
  std::vector<int> seasons;
  for (const double steps : {inWeek / (calendar ? calendar->openWeekdays() : 7), inWeek, inWeek * kYear / kWeek}) {
    if (steps > 1.9 && steps < INT32_MAX) seasons.push_back(static_cast<int>(std::lround(steps)));
  }
  return seasons;
}

std::string Clock::describe() const {
  if (unit == Unit::number) return cat(step);
  if (unit == Unit::month) return cat(step, step == 1 ? " month" : " months");
  if (calendar && calendar->isWeekdays()) return "1 weekday";
  for (const Span& span : kEvenSpans) {
    const double count = step / span.milliseconds;
    if (count == std::floor(count)) return cat(count, " ", span.name, count > 1 && step >= count * kDay ? "s" : "");
  }
  return cat(step, " ms");
}

void Clock::declare(Fields& f) {
  f.title("SeriesClock", "How far apart the steps of a series are.");
  f.requireAll();
  f.add("unit", unit).oneOf({"number", "millisecond", "month"});
  f.add("step", step).range(Range::positive());
  f.add("averaged", averaged);
  f.add("local", local);
  f.add("calendar", calendar);
}

Result<> Clock::check(const Place& place) const {
  constexpr Range kMonths = Range::whole(1, 120'000);
  if (unit == Unit::month && !isHalfMonthly() && !kMonths.holds(step))
    return place.mustBe("step", kMonths.describe(), step);
  if (calendar && (unit != Unit::millisecond || calendar->slot != step)) {
    return place.refuse("the calendar's slot must be the step");
  }
  return {};
}

double usualDistance(std::vector<double> distances, bool dated) {
  if (distances.empty()) return 0;
  const auto middle = distances.begin() + ((sizeOf(distances) - 1) / 2);
  std::ranges::nth_element(distances, middle);
  const double median = *middle;
  if (median < 1e-30 || median > 1e30) return median;
  // Jitter cancels in the mean of the distances that skip no step.
  std::erase_if(distances, [&](double distance) { return std::abs(distance - median) >= median / 2; });
  const bool isExact = 2 * std::ranges::count(distances, median) > sizeOf(distances);
  if (std::fmod(median, isExact ? 1 : kDay) == 0) return median;
  double mean = 0;
  double jitter = 0;
  for (const double distance : distances) mean += distance / sizeOf(distances);
  for (const double distance : distances) jitter += std::abs(distance - mean) / sizeOf(distances);
  // Never quite none, since 0.3 - 0.2 is not quite 0.1.
  const double tolerance = std::clamp(3 * jitter / std::sqrt(sizeOf(distances)), 1e-6 * mean, 0.02 * mean);
  for (const Span& span : dated ? kEvenSpans : std::span<const Span>()) {
    const double rounded = span.milliseconds * std::round(mean / span.milliseconds);
    if (std::abs(rounded - mean) <= tolerance) return rounded;
  }
  const bool isWhole = !dated && std::ranges::all_of(distances, [](double each) { return each == std::floor(each); });
  return isWhole && tolerance < 1 ? median : roundest(mean, tolerance);
}

double withoutNoise(double number) {
  const double size = std::abs(number);
  return size == std::floor(size) || size < 1e-30 ? number : std::copysign(roundest(size, 4e-15 * size), number);
}

Clock clockFor(double usual, bool dated) {
  if (!dated) return {Unit::number, usual};
  const double months = std::round(usual / kMonth);
  // Four weeks are not a month.
  const bool isMonthly = months >= 1 && usual > 29.5 * kDay && std::abs(usual - (months * kMonth)) < 2 * kDay;
  return isMonthly ? Clock{Unit::month, months} : Clock{Unit::millisecond, usual};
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
    if (span.name != name || count <= 0 || count * span.milliseconds > 100 * kYear) continue;
    if (span.milliseconds < kMonth) return Clock{Unit::millisecond, count * span.milliseconds};
    if (count == std::floor(count)) return Clock{Unit::month, count * std::round(span.milliseconds / kMonth)};
  }
  return fail("invalidOption",
              "step: expected a number with ms, s, min, h, day, week, month, quarter or year, such as ",
              "\"15min\", but got ", quote(step));
}

MonthDay::MonthDay(std::span<const double> times) {
  constexpr size_t kLatest = 36;
  times = times.last(std::min(times.size(), kLatest));
  int mostKept = sizeOf(times) / 2;
  MonthDay rule = *this;
  for (const bool avoidsWeekends : {false, true}) {
    rule.avoidsWeekends_ = avoidsWeekends;
    for (rule.day_ = 31; rule.day_ > 0; --rule.day_) {
      const auto kept =
          static_cast<int>(std::ranges::count_if(times, [&](double time) { return rule.place(time) == time; }));
      if (kept <= mostKept) continue;
      mostKept = kept;
      *this = rule;
    }
  }
}

double MonthDay::place(double time) const {
  if (day_ == 0) return time;
  const int month = monthOf(dayOf(time));
  const int last = firstDayOf(month + 1) - 1;
  int day = std::min(firstDayOf(month) + day_ - 1, last);
  const int direction = day + 2 > last ? -1 : 1;
  while (avoidsWeekends_ && weekdayOf(day) > 4) day += direction;
  return time + (kDay * (day - dayOf(time)));
}

TwiceMonthly::TwiceMonthly(std::span<const double> times) {
  constexpr size_t kLatest = 48;
  constexpr int kFewest = 10;
  times = times.last(std::min(times.size(), kLatest));
  int mostKept = 0;
  TwiceMonthly rule = *this;
  for (const int shift : {0, -1, 1}) {
    rule.shift_ = shift;
    for (int first = 1; first <= 16; ++first) {
      for (int second = std::min(first + 16, 31); second >= first + 14; --second) {
        rule.days_ = {first, second};
        const auto kept =
            static_cast<int>(std::ranges::count_if(times, [&](double time) { return rule.place(time) == time; }));
        if (kept <= mostKept) continue;
        mostKept = kept;
        *this = rule;
      }
    }
  }
  isKept_ = mostKept >= kFewest && 5 * mostKept >= 4 * sizeOf(times);
}

double TwiceMonthly::place(double time) const {
  const int day = dayOf(time);
  int nearest = INT32_MAX;
  for (int month = monthOf(day) - 1; month <= monthOf(day) + 1; ++month) {
    for (const int each : days_) {
      int due = std::min(firstDayOf(month) + each, firstDayOf(month + 1)) - 1;
      while (shift_ != 0 && weekdayOf(due) > 4) due += shift_;
      if (std::abs(due - day) < std::abs(nearest)) nearest = due - day;
    }
  }
  return time + (kDay * nearest);
}

}  // namespace hg::series
