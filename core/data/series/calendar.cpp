#include "data/series/calendar.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/shape.h"
#include "data/series/zone.h"

namespace hg::series {
namespace {

/// 1970 started on a Thursday.
constexpr int kDaysSinceMonday = 3;
/// A slot that has rows this seldom, beside the busiest, is closed.
constexpr double kSeldom = 0.2;
/// The share of rows that must follow the one before with no open slot between.
constexpr double kRegular = 0.7;
/// The last weeks that show which days are kept now.
constexpr int kRecentWeeks = 6;
constexpr std::array kWeekdays = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};

int64_t floorDiv64(int64_t a, int64_t b) { return (a / b) - (a % b < 0 ? 1 : 0); }

int annualDate(int day) { return (100 * dateOf(day).month) + dateOf(day).day; }

int64_t openBefore(const Calendar& calendar, int64_t slot) {
  const int inWeek = 7 * calendar.slotsInDay();
  const int64_t week = floorDiv64(slot, inWeek);
  const auto within = static_cast<int>(slot - (week * inWeek));
  int64_t count = 0;
  for (const auto& [first, end] : calendar.open)
    count += (week * (end - first)) + std::clamp(within, first, end) - first;
  return count;
}

bool isOpenOn(const Calendar& calendar, int day) {
  return calendar.positionBefore(day + 1) > calendar.positionBefore(day);
}

/// In how many of the last weeks each weekday has had a row. `days` are distinct and rising.
std::array<int, 7> recentWeekdays(std::span<const int> days) {
  std::array<int, 7> weeks{};
  for (const int day : days) weeks[weekdayOf(day)] += days.back() - day < 7 * kRecentWeeks ? 1 : 0;
  return weeks;
}

/// `slots` are distinct and rising, and `days` are the days that have any.
std::vector<std::array<int, 2>> openSlots(std::span<const int64_t> slots, std::span<const int> days, int inDay) {
  std::array<int, 7> daysSeen{};
  for (const int day : days) ++daysSeen[weekdayOf(day)];
  std::vector<int> seen(size_t{7} * inDay);
  std::vector<int> seenOnAnyDay(inDay);
  for (const int64_t slot : slots) {
    const int64_t within = slot - (sizeOf(seen) * floorDiv64(slot, sizeOf(seen)));
    ++seen[within];
    ++seenOnAnyDay[within % inDay];
  }
  const int busiest = std::ranges::max(daysSeen);
  const std::array<int, 7> recent = recentWeekdays(days);
  std::vector<std::array<int, 2>> open;
  for (int slot = 0; slot < sizeOf(seen); ++slot) {
    const int times = daysSeen[slot / inDay];
    // A weekday is closed if two weeks show it, and has hours of its own if four do.
    if (busiest >= 2 && times <= kSeldom * busiest && recent[slot / inDay] < kRecentWeeks) continue;
    if (times >= 4 ? seen[slot] <= kSeldom * times : seenOnAnyDay[slot % inDay] <= kSeldom * sizeOf(days)) continue;
    if (open.empty() || open.back()[1] != slot) open.push_back({slot, slot});
    ++open.back()[1];
  }
  return open;
}

/// The dates that had no row in any year in which they fell on an open weekday, and did so twice or more.
std::vector<int> annualHolidays(const Calendar& calendar, std::span<const int> days) {
  constexpr int kLongestClosure = 16;
  std::map<int, int> missed;
  for (size_t i = 1; i < days.size(); ++i) {
    for (int day = days[i - 1] + 1; day < days[i] && days[i] - days[i - 1] <= kLongestClosure; ++day) {
      if (isOpenOn(calendar, day)) ++missed[annualDate(day)];
    }
  }
  int absences = 0;
  for (const auto& [date, count] : missed) absences += count;
  for (const int day : days) missed.erase(annualDate(day));
  // Where days are often missing, some date is missing in every year by chance.
  const double rate = static_cast<double>(absences) / (absences + sizeOf(days));
  std::vector<int> holidays;
  for (const auto& [date, count] : missed) {
    double byChance = 365;
    for (int year = 0; year < count; ++year) byChance *= rate;
    if (count >= 2 && byChance < 1) holidays.push_back(date);
  }
  return holidays;
}

}  // namespace

int Calendar::openInWeek() const { return static_cast<int>(openBefore(*this, int64_t{7} * slotsInDay())); }

int Calendar::openWeekdays() const {
  int count = 0;
  for (int day = 0; day < 7; ++day) count += isOpenOn(*this, day) ? 1 : 0;
  return count;
}

bool Calendar::isHoliday(double time) const { return std::ranges::contains(holidays, annualDate(dayOf(time))); }

int64_t Calendar::slotOf(double time) const {
  const int day = dayOf(time);
  const int64_t within = isDaily() ? 0 : std::llround(std::clamp(time - (day * kDay) - phase, -kDay, kDay) / slot);
  return (int64_t{day + kDaysSinceMonday} * slotsInDay()) + within;
}

int64_t Calendar::position(double time) const { return openBefore(*this, slotOf(time) + 1); }

int64_t Calendar::positionBefore(int day) const {
  return openBefore(*this, int64_t{day + kDaysSinceMonday} * slotsInDay());
}

double Calendar::next(double time) const {
  const int inWeek = 7 * slotsInDay();
  const int64_t from = slotOf(time);
  const auto within = static_cast<int>(from - (inWeek * floorDiv64(from, inWeek)));
  const auto later = std::ranges::find_if(open, [&](const auto& range) { return range[1] > within + 1; });
  const int to = later == open.end() ? inWeek + open[0][0] : std::max((*later)[0], within + 1);
  return time + (slot * (to - within));
}

std::string Calendar::describe() const {
  std::vector<std::string> parts;
  const auto isOpen = [&](int weekday) { return weekday < 7 && isOpenOn(*this, weekday - kDaysSinceMonday); };
  for (int first = 0, last = 0; first < 7; first = ++last) {
    if (!isOpen(first)) continue;
    while (isOpen(last + 1)) ++last;
    parts.push_back(first == last ? kWeekdays[first] : cat(kWeekdays[first], " to ", kWeekdays[last]));
  }
  int earliest = slotsInDay();
  int latest = 0;
  for (const auto& [first, end] : open) {
    earliest = std::min(earliest, first % slotsInDay());
    latest = std::max(latest, (end - 1) % slotsInDay());
  }
  const auto hour = [&](int within) { return writeTimeOfDay(phase + (within * slot)).substr(0, 5); };
  if (latest - earliest + 1 < slotsInDay()) parts.push_back(cat(hour(earliest), " to ", hour(latest)));
  if (!holidays.empty())
    parts.push_back(cat("but for ", holidays.size(), holidays.size() == 1 ? " date" : " dates", " a year"));
  return join(parts, ", ");
}

void Calendar::declare(Fields& f) {
  f.title("SeriesCalendar", "The times of the week at which a series has rows.");
  f.requireAll();
  f.add("slot", slot).range(kMinute, kDay);
  f.add("phase", phase).range(-kDay, kDay);
  f.add("open", open).length(1);
  f.add("holidays", holidays).length(0, 365);
  f.add("hasExceptions", hasExceptions);
}

Result<> Calendar::check(const Place& place) const {
  int before = 0;
  for (const auto& [first, end] : open) {
    if (first < before || end <= first || end > 7 * slotsInDay()) return place.refuse("open must hold slots in order");
    before = end;
  }
  return {};
}

std::array<bool, 7> lastClosedWeekdays(std::span<const double> times) {
  std::vector<int> days;
  for (size_t i = times.size(); i-- > 0 && dayOf(times.back()) - dayOf(times[i]) < 7 * kRecentWeeks;) {
    if (days.empty() || days.front() != dayOf(times[i])) days.insert(days.begin(), dayOf(times[i]));
  }
  const std::array<int, 7> weeks = recentWeekdays(days);
  const auto steady = std::ranges::count_if(weeks, [](int count) { return count >= kRecentWeeks - 1; });
  std::array<bool, 7> closed{};
  if (steady < 3 || steady + std::ranges::count(weeks, 0) < 6) return closed;
  for (size_t day = 0; day < closed.size(); ++day) closed[day] = weeks[day] == 0;
  return closed;
}

std::optional<Calendar> findCalendar(std::span<const double> times, double slot) {
  if (slot < kMinute || slot > kDay || std::fmod(kDay, slot) != 0 || times.empty()) return {};
  Calendar calendar;
  calendar.slot = slot;
  if (!calendar.isDaily()) calendar.phase = std::fmod(times.back() - (kDay * dayOf(times.back())), slot);
  std::vector<int64_t> slots;
  for (const double time : times) slots.push_back(calendar.slotOf(time));
  if (!std::ranges::is_sorted(slots)) std::ranges::sort(slots);
  slots.erase(std::ranges::unique(slots).begin(), slots.end());
  std::vector<int> days;
  for (const int64_t each : slots) {
    const int day = static_cast<int>(floorDiv64(each, calendar.slotsInDay())) - kDaysSinceMonday;
    if (days.empty() || days.back() != day) days.push_back(day);
  }
  if (days.size() < 3) return {};

  calendar.open = openSlots(slots, days, calendar.slotsInDay());
  // A few slots that happen to be empty are gaps.
  const bool closes = calendar.openInWeek() <= 0.9 * 7 * calendar.slotsInDay();
  if (calendar.open.empty() || (!closes && !calendar.isDaily())) return {};
  int regular = 0;
  for (size_t i = 1; i < slots.size(); ++i) {
    regular += openBefore(calendar, slots[i] + 1) - openBefore(calendar, slots[i - 1] + 1) == 1 ? 1 : 0;
  }
  if (regular < kRegular * (sizeOf(slots) - 1)) return {};
  calendar.holidays = annualHolidays(calendar, days);
  if (!closes && calendar.holidays.empty()) return {};
  return calendar;
}

}  // namespace hg::series
