#include "data/series/timeline.h"

#include <algorithm>
#include <cmath>

#include "base/shape.h"
#include "data/series/occurrences.h"

namespace hg::series {
namespace {

/// The most open days in a row that may be holidays, as at the Chinese New Year.
constexpr int kLongestHoliday = 7;
constexpr int kLongestBridge = 2048;

/// The times of the rows that are kept, in order, as the clock counts them.
std::vector<double> stampsOf(const Timeline& line, const Clock& clock, std::span<const double> instants) {
  std::vector<double> stamps;
  stamps.reserve(line.order.size());
  const bool followsWall = clock.followsWall();
  for (const int row : line.order) {
    const double time = followsWall ? line.zone.toWall(instants[row]) : instants[row];
    stamps.push_back(clock.averaged ? clock.startOf(time) : time);
  }
  return stamps;
}

/// Rows on a few weekdays, such as each Monday and Thursday, are days apart but keep to a daily calendar.
void addCalendar(Timeline& line, std::span<const double> instants, bool isStepGiven) {
  if (line.kind != Times::Kind::date || line.clock.unit != Clock::Unit::millisecond) return;
  Clock open = line.clock;
  if (!isStepGiven && open.step < kWeek && std::fmod(open.step, kDay) == 0) open.step = kDay;
  if (open.step < kMinute || open.step > kDay) return;
  open.calendar.emplace();
  open.calendar = findCalendar(stampsOf(line, open, instants), open.step);
  if (open.calendar) line.clock = open;
}

/// Rows about two weeks apart that keep to two days of the month are half a month apart, if the step is ours to choose.
void addDaysOfMonth(Timeline& line, std::span<const double> stamps, bool choosesStep) {
  Clock& clock = line.clock;
  const bool mayBeHalves =
      choosesStep && line.kind == Times::Kind::date && std::abs(clock.length() - (15 * kDay)) < 3 * kDay;
  if (mayBeHalves && TwiceMonthly(stamps).isKept()) clock = {Clock::Unit::month, Clock::kHalfMonth};
  if (clock.isHalfMonthly()) {
    line.twiceMonthly.emplace(stamps);
  } else if (clock.unit == Clock::Unit::month) {
    line.monthDay = MonthDay(stamps);
  }
}

void addClosedWeekdays(Timeline& line, std::span<const double> stamps, std::span<const int> recordingOf) {
  for (size_t first = 0, end = 0; first < stamps.size(); first = end) {
    while (end < stamps.size() && recordingOf[line.order[end]] == recordingOf[line.order[first]]) ++end;
    std::array<bool, 7> closed = lastClosedWeekdays(stamps.subspan(first, end - first));
    // Rows that keep none of a model's open days must leave it some to forecast.
    bool isEverOpen = false;
    double time = stamps[end - 1];
    for (int day = 0; day < 7; ++day) isEverOpen |= !closed[weekdayOf(dayOf(time = line.next(time)))];
    line.closedWeekdays.push_back(isEverOpen ? closed : std::array<bool, 7>{});
  }
}

Result<> checkRate(const Clock& clock, double usual, bool dated) {
  const double ratio = usual / clock.length();
  // On a calendar, the next open day may be most of a week away.
  const double longest = clock.calendar && clock.calendar->isDaily() ? 8 - clock.calendar->openWeekdays() : 1;
  if (usual == 0 || (ratio < longest + 0.5 && ratio < 7 && (ratio > 0.6 || clock.averaged))) return {};
  return fail("invalidData", "the model learned from steps of ", clock.describe(), " but these rows are ",
              clockFor(usual, dated).describe(), " apart; give rows at its rate, or train at theirs");
}

/// Unix times were numbers before they were read as dates, so a step may be a number in their unit.
Json stepInUnit(const Json& step, const Times& times) {
  const std::string unit = times.format.unit.value_or("");
  const double milliseconds = unit == "s" ? 1000 : unit == "ms" ? 1 : unit == "us" ? 1e-3 : unit == "ns" ? 1e-6 : 0;
  const double count = step.isString() ? Json::parse(step.string()).value_or(Json()).number() : step.number();
  return times.kind == Times::Kind::date && count * milliseconds > 0 ? Json(cat(count * milliseconds, "ms")) : step;
}

Result<Clock> chooseClock(const Times& times, double usual, const Pace& pace, const Occurrences& repeated, int rows) {
  const bool dated = times.kind != Times::Kind::number;
  const bool oftenRepeats = repeated.count > rows / 4;
  if (!pace.step.isNull()) {
    Clock clock = HG_TRY(readStep(stepInUnit(pace.step, times), dated));
    clock.averaged = oftenRepeats || usual < 0.75 * clock.length();
    return clock;
  }
  if (pace.clock) HG_TRY(checkRate(*pace.clock, usual, dated));
  if (!pace.clock && usual == 0) {
    return fail("invalidData", "no recording has two different times; check the options time and group");
  }
  // Averaging would blend recordings that only the user can tell apart.
  if (oftenRepeats && !(pace.clock && pace.clock->averaged)) {
    return fail("invalidData", repeated.count, " of ", rows, " rows repeat a time, first at row ", repeated.firstRow,
                "; if these are several recordings, name their column with the option group; ",
                "otherwise train with the option step to average them, or with no time column");
  }
  return pace.clock ? *pace.clock : clockFor(usual, dated);
}

/// Two series that overlap in part repeat too few times to show it, but their values lie far apart where they do.
Result<> checkRepeats(std::span<const double> times, std::span<const double> target, const OrderedRows& ordered,
                      const Occurrences& repeated) {
  constexpr size_t kFewest = 10;
  constexpr double kFar = 5;
  if (target.empty() || repeated.count < static_cast<int>(kFewest)) return {};
  std::vector<double> atOneTime;
  std::vector<double> inTurn;
  for (size_t i = 1; i < ordered.order.size(); ++i) {
    const int row = ordered.order[i];
    const int before = ordered.order[i - 1];
    const double distance = std::abs(target[row] - target[before]);
    if (std::isnan(distance) || ordered.recordingOf[row] != ordered.recordingOf[before]) continue;
    if (times[row] == times[before] || distance > 0)
      (times[row] == times[before] ? atOneTime : inTurn).push_back(distance);
  }
  const auto median = [](std::vector<double>& values) {
    const auto middle = values.begin() + (sizeOf(values) / 2);
    std::ranges::nth_element(values, middle);
    return *middle;
  };
  if (atOneTime.size() < kFewest || inTurn.empty() || median(atOneTime) <= kFar * median(inTurn)) return {};
  return fail("invalidData", repeated.count, " rows repeat a time with quite another value, first at row ",
              repeated.firstRow, "; if these are several series, give one at a time or train with the option group; ",
              "otherwise train with the option step to average them");
}

/// Lays the rows down in order, with the steps that are missing between them.
class Placement {
 public:
  Placement(Timeline& line, const Pace& pace) : line_(line), clock_(line.clock), pace_(pace) {}

  /// `last` is the time of the recording's last row.
  void add(int row, int sourceRow, int recording, double time, double last) {
    if (line_.times.empty() || line_.recordingOf.back() != recording) return addStep(time, recording, row, false);
    const double previous = line_.times.back();
    const double distance = distanceBetween(previous, time);
    const double missing = std::round(distance) - 1;
    if (missing <= pace_.maxGap && std::abs(distance - std::round(distance)) > 0.25) uneven_.add(sourceRow);
    if (missing < 0) {
      line_.rows.back() = row;
      return;
    }
    const bool isHoliday = missing > 0 && areHolidays(recording, previous, missing);
    const bool isShort = missing <= pace_.maxGap || isHoliday;
    const bool isLate =
        !isShort && time <= last && std::round(clock_.position(last) - clock_.position(time)) < pace_.unbroken - 1;
    if (missing > 0) (isHoliday ? closed_ : isShort ? bridged_ : isLate ? late_ : broken_).add(sourceRow);
    // Past a window's length, only a season is carried across a gap.
    const double filled = isShort || isLate ? std::min<double>(missing, std::max(pace_.unbroken, kLongestBridge)) : 0;
    for (int i = 0; i < filled; ++i) {
      addStep(line_.next(line_.times.back()), recording, isHoliday ? Timeline::kHoliday : Timeline::kGap, true);
    }
    addStep(time, recording, row, isShort || isLate);
  }

  void tell(std::vector<DataWarning>& warnings) const {
    const int maxGap = pace_.maxGap;
    uneven_.tell(
        warnings, "unevenTimes",
        cat("uneven times are moved to the nearest step of ", clock_.describe(), "; a longer step averages them"));
    closed_.tell(warnings, "closedDays", "open days with no row are taken for holidays");
    bridged_.tell(warnings, "shortGaps", cat("gaps of up to ", maxGap, " steps are filled with the values before"));
    broken_.tell(warnings, "longGaps", cat("no window crosses a gap of more than ", maxGap, " steps"));
    late_.tell(warnings, "lateGaps",
               cat("a gap of more than ", maxGap, " steps near the end is filled in, so the answer is less sure"));
  }

  int gaps() const { return bridged_.count + broken_.count + late_.count; }

 private:
  void addStep(double time, int recording, int row, bool follows) {
    line_.depths.push_back(follows ? line_.depths.back() + 1 : 0);
    line_.times.push_back(time);
    line_.recordingOf.push_back(recording);
    line_.rows.push_back(row);
  }

  /// In steps. On a calendar, a row at a closed time has a step of its own, and hours that closed out of turn have
  /// none.
  double distanceBetween(double previous, double time) const {
    const double distance = clock_.position(time) - clock_.position(previous);
    if (line_.twiceMonthly && line_.twiceMonthly->place(time) == time) return std::round(distance);
    if (!clock_.calendar || !clock_.calendar->hasExceptions) return distance;
    const Calendar& calendar = *clock_.calendar;
    if (distance == 0) return calendar.slotOf(time) == calendar.slotOf(previous) ? 0 : 1;
    const int days = dayOf(time) - dayOf(previous);
    const bool closesAtNight = calendar.openInWeek() < calendar.openWeekdays() * calendar.slotsInDay();
    if (distance == 1 || calendar.isDaily() || days < (closesAtNight ? 1 : 2) || days > kLongestHoliday + 4)
      return distance;
    const int64_t evening = calendar.positionBefore(dayOf(previous) + 1) - calendar.position(previous);
    const int64_t morning = calendar.position(time) - calendar.positionBefore(dayOf(time));
    return static_cast<double>(std::max<int64_t>(morning, 1) + (evening > pace_.maxGap ? 0 : evening));
  }

  /// Where some weekday is closed, so may a few other days be. Elsewhere only the days that are known to be closed.
  bool areHolidays(int recording, double time, double missing) const {
    const std::optional<Calendar>& calendar = clock_.calendar;
    if (line_.closedWeekdays.empty() || missing > kLongestHoliday) return false;
    if (calendar && calendar->openWeekdays() < 7) return true;
    for (int i = 1; i <= missing; ++i) {
      if (!line_.isClosed(recording, time + (kDay * i))) return false;
    }
    return true;
  }

  Timeline& line_;
  const Clock& clock_;
  const Pace& pace_;
  Occurrences uneven_;
  Occurrences closed_;
  Occurrences bridged_;
  Occurrences broken_;
  Occurrences late_;
};

/// Tells of the rows that were out of order, and gives those that repeat the time of the one before.
Occurrences noteOrder(std::span<const double> times, const OrderedRows& ordered, std::span<const int> sourceRows,
                      std::vector<DataWarning>& warnings) {
  Occurrences unsorted;
  Occurrences repeated;
  for (size_t i = 1; i < ordered.order.size(); ++i) {
    const int row = ordered.order[i];
    const int before = ordered.order[i - 1];
    if (ordered.recordingOf[row] != ordered.recordingOf[before]) continue;
    if (row < before) unsorted.add(sourceRows[row]);
    if (times[row] == times[before]) repeated.add(sourceRows[row]);
  }
  unsorted.tell(warnings, "unsortedTimes", "rows that were out of order are sorted by time");
  repeated.tell(warnings, "repeatedTimes", "rows that repeat a time are averaged");
  return repeated;
}

}  // namespace

std::vector<int> Timeline::starts() const {
  std::vector<int> firsts;
  for (int step = 0; step < size(); ++step) {
    if (step == 0 || recordingOf[step] != recordingOf[step - 1]) firsts.push_back(step);
  }
  firsts.push_back(size());
  return firsts;
}

bool Timeline::isClosed(int recording, double time) const {
  return (clock.calendar && clock.calendar->isHoliday(time)) ||
         (!closedWeekdays.empty() && closedWeekdays[recording][weekdayOf(dayOf(time))]);
}

Json Timeline::write(double time) const {
  if (kind == Times::Kind::number) return withoutNoise(time);
  if (kind == Times::Kind::timeOfDay) return writeTimeOfDay(time);
  return isWholeDays && std::fmod(time, kDay) == 0 ? writeDay(time) : zone.write(instant(time));
}

std::vector<double> Timeline::gather(std::span<const double> byRow, bool coded) const {
  std::vector<double> values(times.size(), NAN);
  int count = 0;
  for (size_t i = 0; i < order.size(); ++i) {
    if (i > 0 && stepOf[i] != stepOf[i - 1]) count = 0;
    const double value = byRow[order[i]];
    if (!std::isfinite(value)) continue;
    double& mean = values[stepOf[i]];
    mean = ++count == 1 || coded ? value : mean + ((value - mean) / count);
  }
  return values;
}

Result<Timeline> layOut(Times times, std::span<const int> groups, std::span<const int> sourceRows, const Pace& pace,
                        std::vector<DataWarning>& warnings) {
  // To ask for a step is to ask that the rows of each date be averaged, wherever they stand.
  const bool averagesDates =
      times.kind == Times::Kind::date && (!pace.step.isNull() || (pace.clock && pace.clock->averaged));
  const RowOrder rowOrder = pace.onlySorts  ? RowOrder::nothing
                            : averagesDates ? RowOrder::allButRestarts
                                            : RowOrder::all;
  const OrderedRows ordered = orderRows(times, groups, sourceRows, rowOrder, warnings);
  if (ordered.order.empty()) return fail("invalidData", "no row has a time; check the options time and group");
  const Occurrences repeated = noteOrder(times.values, ordered, sourceRows, warnings);

  Timeline line;
  line.kind = times.kind;
  line.recordings = ordered.recordings;
  line.order = ordered.order;
  if (times.kind == Times::Kind::date)
    line.zone = Zone(times.format, data::take(times.values, line.order), pace.saving);
  line.clock = HG_TRY(chooseClock(times, ordered.usual, pace, repeated, sizeOf(line.order)));
  // A clock that goes back in autumn repeats an hour.
  const bool repeatsLong = times.kind != Times::Kind::date || repeated.count * ordered.usual > kDay / 2;
  if (pace.step.isNull() && !line.clock.averaged && !pace.onlySorts && repeatsLong) {
    HG_TRY(checkRepeats(times.values, pace.target, ordered, repeated));
  }
  if (!pace.clock) addCalendar(line, times.values, !pace.step.isNull());
  const std::vector<double> stamps = stampsOf(line, line.clock, times.values);
  addDaysOfMonth(line, stamps, !pace.clock && pace.step.isNull());
  line.isWholeDays =
      line.zone.isPlain() && std::ranges::all_of(stamps, [](double time) { return std::fmod(time, kDay) == 0; });

  if (line.kind == Times::Kind::date && line.clock.length() == kDay && !pace.onlySorts)
    addClosedWeekdays(line, stamps, ordered.recordingOf);

  std::vector<double> lastTimes(line.recordings.size());
  for (size_t i = 0; i < stamps.size(); ++i) {
    const int row = line.order[i];
    if (pace.target.empty() || !std::isnan(pace.target[row])) lastTimes[ordered.recordingOf[row]] = stamps[i];
  }
  Placement placement(line, pace);
  for (size_t i = 0; i < stamps.size(); ++i) {
    const int row = line.order[i];
    placement.add(row, sourceRows[row], ordered.recordingOf[row], stamps[i], lastTimes[ordered.recordingOf[row]]);
    line.stepOf.push_back(line.size() - 1);
    if (line.size() > kMaxCells / 8) {
      return fail("tooLarge", "the series has more than ", kMaxCells / 8, " steps; set a longer step");
    }
  }
  placement.tell(warnings);
  line.gaps = placement.gaps();
  return line;
}

}  // namespace hg::series
