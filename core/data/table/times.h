// What a whole column shows of its times, where one cell cannot: whether 6:52 is a time of day or a duration, whether
// 20230301 is a date, and whether Jan-23 is a month.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string_view>

#include "data/table/amounts.h"
#include "data/table/dates.h"
#include "data/table/packed_dates.h"
#include "data/table/vocabulary.h"

namespace hg::sheet {

/// What a header says of time.
enum class TimeHeading : uint8_t {
  none,
  /// "month", "period".
  period,
  /// "time", which may be a time of day or a duration.
  time,
  /// "start", "arrival".
  clock,
  /// "date", "timestamp", "created_at".
  moment,
  /// "elapsed", "lap time", "pace".
  duration,
  /// A duration that is likely to last hours: "sleep", "length (h:mm)".
  hours,
};

TimeHeading timeHeadingOf(std::string_view header);

/// How each value follows the one before.
struct Succession {
  int count = 0;
  int falls = 0;
  int rises = 0;
  /// The steps that are within a twentieth of the last, equal values aside.
  int steady = 0;

  void add(double value);
  bool isOrdered() const { return 10 * std::min(falls, rises) <= falls + rises; }
  bool isSteady() const { return steady >= 2 && 2 * steady >= falls + rises; }

 private:
  double last_ = 0;
  double lastStep_ = 0;
};

/// The cells such as 6:52 and 1:23:45.
struct Clocks {
  int count = 0;
  int twoParts = 0;
  /// Those that no clock on a wall shows: 45:10 and -0:30, and those of two parts with a fraction, as 6:32.5.
  int impossible = 0;
  int fractions = 0;
  /// Those on a multiple of five minutes.
  int round = 0;
  /// Their sum, as times of day in seconds.
  double seconds = 0;
  Succession steps;

  /// Takes the seconds since midnight that the cell would be, as a time of day.
  void addTime(double time, bool hasTwoParts);
  void addImpossible(const Amount& clock);
  /// `hasDays` says that the table has a column of days, which times of day would complete.
  bool areDurations(TimeHeading heading, bool hasDays) const;
};

/// The cells such as Jan-23.
class ShortMonths {
 public:
  void add(const Date& date);
  int count() const { return count_; }
  /// Whether their numbers are years, and not days.
  bool haveYears(TimeHeading heading) const;

 private:
  int count_ = 0;
  std::bitset<13> months_;
  bool isNumberLast_ = true;
  bool hasNoDay_ = false;
  int largest_ = 0;
  int lastMonth_ = 0;
  int lastNumber_ = 0;
  /// From one row to the next: another number in the same month, the month before or after, and any other.
  int withinMonth_ = 0;
  int toNeighbour_ = 0;
  int leaps_ = 0;
};

/// The numbers that could be dates.
class PackedNumbers {
 public:
  [[gnu::always_inline]] void add(double number) {
    if (number > kLeast && !isRuledOut_) addLarge(number);
  }
  int count(Notation notation) const;
  /// The notation that fits most of them.
  Notation likeliest() const;
  /// Whether they are dates with no word from their header: they come in order, and run as only a calendar does.
  bool speakForThemselves() const;
  /// Whether they lie close together for their size, as Unix times do and amounts do not.
  bool areWithin(double share) const { return most_ - least_ <= share * most_; }

 private:
  static constexpr double kLeast = 180'000;

  void addLarge(double number);

  std::array<int, kPackings.size()> counts_{};
  Succession steps_;
  double least_ = 0;
  double most_ = 0;
  bool isRuledOut_ = false;
};

}  // namespace hg::sheet
