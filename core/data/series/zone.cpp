#include "data/series/zone.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "data/series/days.h"

namespace hg::series {
namespace {

/// A Sunday of a month: the first, the second, or with 0 the last. The hour is of standard time, or of UTC.
struct Change {
  int month;
  int sunday;
  int hour;
};
struct Season {
  Change forward;
  Change back;
  bool isInUtc;
};
/// In the order of DaylightSaving::Rule.
constexpr std::array kSeasons = {Season{{3, 0, 1}, {10, 0, 1}, true}, Season{{3, 2, 2}, {11, 1, 1}, false},
                                 Season{{10, 1, 2}, {4, 1, 2}, false}, Season{{9, 0, 2}, {4, 1, 2}, false}};

double timeOf(const Change& change, int year) {
  const int month = (12 * year) + change.month - 1;
  const int from = change.sunday == 0 ? firstDayOf(month + 1) - 7 : firstDayOf(month) + (7 * (change.sunday - 1));
  return (kDay * (from + 6 - weekdayOf(from))) + (kHour * change.hour);
}

std::string padded(int64_t number, size_t digits) {
  const std::string text = cat(number);
  return std::string(digits - std::min(digits, text.size()), '0') + text;
}

/// A double holds a date of this century to a quarter of a microsecond.
double toMicroseconds(double time) { return std::floor(time) + (std::round(1000 * (time - std::floor(time))) / 1000); }

}  // namespace

int DaylightSaving::offsetAt(double instant) const {
  const Season& season = kSeasons[static_cast<int>(rule)];
  const double time = instant + (season.isInUtc ? 0 : kMinute * standard);
  const int year = dateOf(dayOf(time)).year;
  const bool isForward = time >= timeOf(season.forward, year);
  const bool isBack = time >= timeOf(season.back, year);
  const bool isSummer = season.forward.month < season.back.month ? isForward && !isBack : isForward || !isBack;
  return standard + (isSummer ? 60 : 0);
}

void DaylightSaving::declare(Fields& f) {
  f.title("DaylightSaving", "When the clocks of a series' zone change.");
  f.requireAll();
  f.add("rule", rule).oneOf({"europe", "northAmerica", "australia", "newZealand"});
  f.add("standard", standard).range(-1440, 1440);
}

Zone::Zone(data::ColumnFormat format, std::span<const double> instants, const std::optional<DaylightSaving>& known)
    : format_(std::move(format)), latest_(-Range::kUnbounded), leastOffset_(format_.offset.value_or(0)) {
  if (!format_.offset) return;
  for (const double instant : instants) latest_ = instant > latest_ ? instant : latest_;
  const auto fits = [&](const DaylightSaving& saving) {
    // Laws change, so only the last year counts.
    return std::ranges::none_of(instants, [&](double instant) {
      return instant > latest_ - kYear && saving.offsetAt(instant) != format_.offsetAt(instant);
    });
  };
  if (known && fits(*known)) saving_ = known;
  if (format_.offsets && format_.offsets->size() > 1) {
    for (const auto& [from, offset] : *format_.offsets) leastOffset_ = std::min(leastOffset_, static_cast<int>(offset));
    const int standard = std::min(*format_.offset, static_cast<int>(format_.offsets->end()[-2][1]));
    for (size_t rule = 0; rule < kSeasons.size() && !saving_; ++rule) {
      const DaylightSaving saving{static_cast<DaylightSaving::Rule>(rule), standard};
      if (fits(saving)) saving_ = saving;
    }
  }
  if (saving_) leastOffset_ = std::min(leastOffset_, saving_->standard);
}

int Zone::offsetAt(double instant) const {
  return saving_ && instant > latest_ ? saving_->offsetAt(instant) : format_.offsetAt(instant);
}

double Zone::toWall(double instant) const { return instant + (kMinute * offsetAt(instant)); }

double Zone::toInstant(double wall) const { return wall - (kMinute * offsetAt(wall - (kMinute * leastOffset_))); }

std::string Zone::write(double instant) const {
  const double wall = toMicroseconds(toWall(instant));
  const std::string text = cat(writeDay(wall), "T", writeTimeOfDay(wall));
  if (!format_.offset) return text;
  if (isPlain()) return text + "Z";
  const int offset = offsetAt(instant);
  return cat(text, offset < 0 ? "-" : "+", padded(std::abs(offset) / 60, 2), ":", padded(std::abs(offset) % 60, 2));
}

std::string writeDay(double wall) {
  const auto [year, month, day] = dateOf(dayOf(wall));
  return cat(year < 0 ? "-" : "", padded(std::abs(year), 4), "-", padded(month, 2), "-", padded(day, 2));
}

std::string writeTimeOfDay(double wall) {
  const auto micros = std::llround(1000 * (wall - (kDay * std::floor(wall / kDay))));
  const int64_t seconds = micros / 1'000'000;
  const int64_t rest = micros % 1'000'000;
  const std::string text =
      cat(padded(seconds / 3600, 2), ":", padded(seconds / 60 % 60, 2), ":", padded(seconds % 60, 2));
  return rest == 0 ? text : cat(text, ".", rest % 1000 == 0 ? padded(rest / 1000, 3) : padded(rest, 6));
}

}  // namespace hg::series
