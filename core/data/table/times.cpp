#include "data/table/times.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"

namespace hg::sheet {
namespace {

struct HeadingWords {
  TimeHeading heading;
  std::string_view words;
};

/// The first row with a word of the header counts, so "sleep start" is a time of day and "total time" is not.
constexpr std::array kHeadingWords = std::to_array<HeadingWords>({
    {TimeHeading::duration,
     " duration elapsed pace length runtime dauer durée duree duración duracion duração durata duur длительность "
     "时长 用时 耗时 配速 所要時間 経過 ペース 소요 "},
    {TimeHeading::clock,
     " start started begin end ended arrival arrive arr departure depart dep clock opening closing open close "
     "bedtime wake sunrise sunset tod uhrzeit beginn ende ankunft abfahrt heure hora ora 时刻 時刻 开始 结束 시각 "},
    {TimeHeading::hours, " sleep asleep slept worked hours overtime stunden 睡眠 工时 "},
    {TimeHeading::duration,
     " lap split moving total spent taken wait waiting delay latency chip net gun finish best avg average played "
     "talk hold "},
    {TimeHeading::moment,
     " date datetime timestamp ts dt epoch unix unixtime utc created updated modified dob datum zeitstempel fecha "
     "дата 日期 时间戳 日付 日時 年月日 날짜 일자 일시 "},
    {TimeHeading::time, " time t hour zeit temps tiempo tempo tijd tid czas время 时间 時間 시간 "},
    {TimeHeading::period,
     " month period day ym ymd yearmonth yyyymm yyyymmdd ds monat mois mes mese jour dia data periode 月份 年月 "},
});

/// East Asian words have no spaces between them, so any ending of one counts.
bool isListed(std::string_view word, std::string_view list) {
  for (; !word.empty(); word.remove_prefix(std::min<size_t>(3, word.size()))) {
    if (list.contains(cat(" ", word, " "))) return true;
    if (static_cast<uint8_t>(word.front()) < 0xe3) break;
  }
  return false;
}

}  // namespace

TimeHeading timeHeadingOf(std::string_view header) {
  constexpr size_t kLongestHeader = 80;
  if (header.size() > kLongestHeader) return TimeHeading::none;
  const std::vector<std::string> words = wordsOf(header);
  const auto has = [&](std::string_view list) {
    return std::ranges::any_of(words, [&](const std::string& word) { return isListed(word, list); });
  };
  const auto found = std::ranges::find_if(kHeadingWords, has, &HeadingWords::words);
  if (found == kHeadingWords.end())
    return words.size() > 1 && words.back() == "at" ? TimeHeading::moment : TimeHeading::none;
  const bool namesHours = has(" h hh hr hrs hours sleep flight ") && !has(" ss ");
  return found->heading == TimeHeading::duration && namesHours ? TimeHeading::hours : found->heading;
}

void Succession::add(double value) {
  const double step = value - std::exchange(last_, value);
  if (count++ == 0 || step == 0) return;
  ++(step < 0 ? falls : rises);
  if (20 * std::abs(step - lastStep_) <= std::abs(step)) ++steady;
  lastStep_ = step;
}

void Clocks::addImpossible(const Amount& clock) {
  const bool hasTwoParts = clock.form == Amount::Form::twoParts;
  ++impossible;
  addTime(hasTwoParts ? 60 * clock.value : clock.value, hasTwoParts);
}

void Clocks::addTime(double time, bool hasTwoParts) {
  ++count;
  twoParts += hasTwoParts ? 1 : 0;
  fractions += hasTwoParts && time != 60 * std::floor(time / 60) ? 1 : 0;
  round += time == 300 * std::floor(time / 300) ? 1 : 0;
  seconds += time;
  steps.add(time);
}

bool Clocks::areDurations(TimeHeading heading, bool hasDays) const {
  // Few things happen mostly before five in the morning, and many take less than five hours.
  constexpr double kEarly = 5 * 3600;
  if (50 * int64_t{impossible + fractions} > count || heading >= TimeHeading::duration) return true;
  if (heading == TimeHeading::clock || heading == TimeHeading::moment || count < 3 || round == count) return false;
  return seconds < kEarly * count && !steps.isSteady() && !(hasDays && steps.isOrdered());
}

void ShortMonths::add(const Date& date) {
  const int month = calendarTimeOf(date.dayFirst.value_or(0)).month;
  const int step = (month - lastMonth_ + 12) % 12;
  if (count_++ > 0 && (step != 0 || date.year != lastNumber_)) {
    ++(step == 0 ? withinMonth_ : step == 1 || step == 11 ? toNeighbour_ : leaps_);
  }
  months_.set(month);
  isNumberLast_ &= date.form == Date::Form::monthThenNumber;
  hasNoDay_ |= date.year == 0 || date.year > 31;
  largest_ = std::max(largest_, date.year);
  lastMonth_ = month;
  lastNumber_ = date.year;
}

bool ShortMonths::haveYears(TimeHeading heading) const {
  // SET-01 and GEN-40 are codes.
  if (months_.count() < 2) return hasNoDay_ && heading != TimeHeading::none;
  if (hasNoDay_ || toNeighbour_ > withinMonth_ + leaps_) return true;
  return isNumberLast_ && largest_ < 28 && withinMonth_ < toNeighbour_ + leaps_;
}

void PackedNumbers::addLarge(double number) {
  constexpr int kFairTrial = 20;
  for (size_t i = 0; i < kPackings.size(); ++i) counts_[i] += unpackDate(number, kPackings[i]) ? 1 : 0;
  least_ = steps_.count == 0 ? number : std::min(least_, number);
  most_ = std::max(most_, number);
  steps_.add(number);
  isRuledOut_ = steps_.count == kFairTrial && 2 * std::ranges::max(counts_) < kFairTrial;
}

int PackedNumbers::count(Notation notation) const {
  const auto found = std::ranges::find(kPackings, notation);
  return found == kPackings.end() ? 0 : counts_[found - kPackings.begin()];
}

Notation PackedNumbers::likeliest() const { return kPackings[std::ranges::max_element(counts_) - counts_.begin()]; }

bool PackedNumbers::speakForThemselves() const {
  const Notation notation = likeliest();
  const int changes = steps_.falls + steps_.rises;
  if (isUnixTime(notation)) {
    // Serial numbers rise by one.
    return changes >= 20 && steps_.isOrdered() && steps_.isSteady() && areWithin(0.03) && most_ - least_ > changes;
  }
  // By chance, one number in eight has a month in its place, and one in 27 a day too. So they must pass a year's end,
  // or a month's, for that to tell.
  return changes >= 12 && most_ - least_ > (notation == Notation::yyyymm ? 88 : 69);
}

}  // namespace hg::sheet
