#include "data/split/clocks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>

#include "data/pipeline/months.h"
#include "data/pipeline/names.h"
#include "data/ranked.h"
#include "data/split/rows.h"

namespace hg::data {
namespace {

// Each list is of words between spaces.
/// Parts of the names of dates that belong to a person or thing, and not to the row.
constexpr std::string_view kAttributeParts =
    " birth bday geburt geboorte naissance nacimiento nascimento nascita urodz рожд 出生 生日 生年 誕生 생년 생일 "
    "built "
    "construct founded establish manufactur renovat expir maturity "
    "founding foundation incorporat gründung fondation fundaci fundaç 成立 创立 創立 設立 설립 ";
constexpr std::string_view kAttributeWords = " dob born nac nasc ddn ";
constexpr std::string_view kYears =
    " year yr yyyy fy fyear season jahr année annee año ano anno jaar rok год 年 年份 年度 연도 ";
constexpr std::string_view kTimes =
    " time t date datetime timestamp ts epoch unixtime period step timestep tick day week month quarter yearmonth "
    "yyyymm "
    "zeit datum temps fecha tiempo 时间 時間 日期 ";
/// These name durations as often as times, so their numbers must count steadily on, as in "days since start".
constexpr std::string_view kCounts =
    " day days week weeks month months hour hours minute minutes second seconds date time frame cycle tag woche jour "
    "semaine dia día semana giorno dag день 天 天数 日 周 ";
/// Words that may stand beside those, as in "fiscal year" and "time (s)".
constexpr std::string_view kQualifiers =
    " of the in fiscal calendar financial school academic crop survey census report reporting record recorded sale "
    "sales "
    "sold order transaction event obs observation sample measurement data unix utc elapsed stamp index idx number num "
    "no "
    "id s sec secs seconds ms us ns ";

constexpr int kSample = 20'000;
constexpr int kLeastTimes = 4;
/// More than an hour has minutes.
constexpr int kLeastCounts = 62;
constexpr double kMostUndated = 0.2;

bool has(std::string_view list, std::string_view word) { return list.contains(cat(' ', word, ' ')); }

/// "saleYear" and "SALE_YEAR" both give "sale" and "year".
std::vector<std::string> wordsOf(std::string_view name) {
  const auto isLower = [](char sign) { return sign >= 'a' && sign <= 'z'; };
  const auto isUpper = [](char sign) { return sign >= 'A' && sign <= 'Z'; };
  const std::string text = halfWidth(name) + ' ';
  std::vector<std::string> words;
  std::string word;
  for (const char sign : text) {
    const bool isLetter = isLower(sign) || isUpper(sign) || static_cast<uint8_t>(sign) >= 0x80;
    if (!word.empty() && (!isLetter || (isUpper(sign) && isLower(word.back())))) {
      words.push_back(foldLabel(word));
      word.clear();
    }
    if (isLetter) word += sign;
  }
  return words;
}

bool namesAnAttribute(const std::string& name, const std::vector<std::string>& words) {
  const std::string folded = foldName(name);
  for (size_t at = 1, end = 0; at < kAttributeParts.size(); at = end + 1) {
    end = kAttributeParts.find(' ', at);
    if (folded.contains(kAttributeParts.substr(at, end - at))) return true;
  }
  return folded == "d.o.b." || folded == "d.o.b" ||
         std::ranges::any_of(words, [](const std::string& word) { return has(kAttributeWords, word); });
}

/// The different times of a sample, earliest first, and how many examples each has.
struct Ticks {
  std::vector<Ranked> counts;
  int dated = 0;
  int undated = 0;

  explicit Ticks(std::span<const double> times) {
    std::vector<Ranked> order;
    for (const int row : spreadSample(sizeOf(times), kSample)) {
      if (std::isfinite(times[row])) order.push_back({-times[row], row});
      ++(std::isfinite(times[row]) ? dated : undated);
    }
    sortFalling(order);
    for (const Ranked& time : order) {
      if (counts.empty() || counts.back().value != -time.value) counts.push_back({-time.value, 0});
      ++counts.back().example;
    }
  }

  double first() const { return counts.front().value; }
  double last() const { return counts.back().value; }
  bool canBeCut() const {
    return sizeOf(counts) >= kLeastTimes && undated <= kMostUndated * (dated + undated) &&
           2 * counts.back().example < dated;
  }
  bool areYears() const { return counts[counts.size() / 20].value >= 1000 && last() <= 2200; }
  /// Seconds or finer since 1970, from 1990 on.
  bool areEpochs() const { return first() > 6e8; }
  /// A day of the month, or a month of the year, comes round again.
  bool mayBeCyclic(const std::vector<std::string>& words) const {
    const auto upTo = [&](const char* word, int most) { return std::ranges::contains(words, word) && last() <= most; };
    return upTo("day", 31) || upTo("week", 53) || upTo("month", 12) || upTo("quarter", 4);
  }
  /// Whether most steps, and most counts of examples, are near the usual one. Durations thin out instead.
  /// With `mayBeDrawn`, the counts may differ as chance makes them.
  bool areRegular(bool mayBeDrawn) const {
    const double step = (last() - first()) / (sizeOf(counts) - 1);
    const double count = static_cast<double>(dated) / sizeOf(counts);
    const double slack =
        mayBeDrawn || dated + undated == kSample ? (count / 2) + (2 * std::sqrt(count - 1)) : count / 4;
    int regular = 0;
    for (size_t i = 1; i < counts.size(); ++i) {
      const bool isEven = std::abs(counts[i].value - counts[i - 1].value - step) <= step / 2;
      regular += isEven && std::abs(counts[i].example - count) <= slack ? 1 : 0;
    }
    return regular >= 0.7 * (sizeOf(counts) - 1);
  }
};

/// Whether nearly every time is after the one before, as in a log. Sorted durations have ties.
bool runsForward(std::span<const double> times) {
  int rises = 0;
  for (size_t row = 1; row < times.size(); ++row) rises += times[row] > times[row - 1] ? 1 : 0;
  return rises >= 0.98 * (sizeOf(times) - 1);
}

bool isClock(const SplitColumn& column) {
  const std::vector<std::string> words = wordsOf(column.name);
  const auto hasAny = [&](std::string_view list) {
    return std::ranges::any_of(words, [&](const std::string& word) { return has(list, word); });
  };
  const auto isKnown = [](const std::string& word) {
    return has(kYears, word) || has(kTimes, word) || has(kQualifiers, word);
  };
  if (column.isDate) return !namesAnAttribute(column.name, words) && Ticks(column.values).canBeCut();
  const bool isNamed = std::ranges::all_of(words, isKnown) && (hasAny(kYears) || hasAny(kTimes));
  if (!isNamed && !hasAny(kCounts)) return false;
  const Ticks ticks(column.values);
  if (!ticks.canBeCut()) return false;
  if (!isNamed) return sizeOf(ticks.counts) >= kLeastCounts && ticks.areRegular(false);
  if (ticks.areEpochs() || (ticks.areYears() && (hasAny(kYears) || ticks.first() >= 1700))) return true;
  if (hasAny(" timestamp ") || runsForward(column.values)) return true;
  return !ticks.mayBeCyclic(words) && ticks.areRegular(!hasAny(" time t "));
}

bool isFree(const SplitColumn& column) {
  return column.role == SplitColumn::Role::input || column.role == SplitColumn::Role::ignored;
}

/// One of the parts of a date.
struct DatePart {
  std::string_view names;
  double least;
  double most;
  double milliseconds;
};

constexpr double kHour = 3600e3;
constexpr double kYear = 365.2425 * 24 * kHour;
/// A day is a 31st of a month, so that no month runs into the next.
constexpr std::array kDateParts{
    DatePart{kYears, 1000, 2200, kYear},
    DatePart{" month mon mo mnth monat mois mes mês mese maand месяц 月 月份 월 ", 1, 12, kYear / 12},
    DatePart{" day dy tag jour dia día giorno dag день 日 일 ", 1, 31, kYear / 12 / 31},
    DatePart{" hour hr stunde heure hora ora uur час 时 時 ", 0, 24, kYear / 12 / 31 / 25},
    DatePart{" minute min minuto 分 ", 0, 59, kYear / 12 / 31 / 25 / 60}};

/// The column's numbers, or those of the months that it names. It is empty unless it holds that part.
std::vector<double> numbersOf(const SplitColumn& column, const DatePart& part) {
  if (!isFree(column) || column.isDate || !has(part.names, foldLabel(column.name))) return {};
  std::vector<double> numbers(column.values.begin(), column.values.end());
  if (column.isCoded() && !column.levels.empty()) {
    std::vector<int> months;
    for (const std::string& level : column.levels) months.push_back(monthOfName(level).value_or(-1));
    for (const int code : column.codes) numbers.push_back(code < 0 ? NAN : static_cast<double>(months[code]));
  }
  const auto isAmiss = [&](double number) { return number < part.least || number > part.most; };
  return std::ranges::any_of(numbers, isAmiss) ? std::vector<double>() : numbers;
}

}  // namespace

std::optional<JoinedDates> joinedDatesOf(const Examples& examples) {
  JoinedDates dates;
  int parts = 0;
  for (const DatePart& part : kDateParts) {
    std::vector<double> numbers;
    const auto column = std::ranges::find_if(examples.columns, [&](const SplitColumn& one) {
      numbers = numbersOf(one, part);
      return !numbers.empty();
    });
    if (column == examples.columns.end()) break;
    dates.name += (parts == 0 ? "" : "-") + column->name;
    dates.times.resize(numbers.size());
    const double origin = parts++ == 0 ? 1970 : part.least;
    for (size_t row = 0; row < numbers.size(); ++row) dates.times[row] += (numbers[row] - origin) * part.milliseconds;
  }
  return parts >= 2 ? std::optional(std::move(dates)) : std::nullopt;
}

std::vector<const SplitColumn*> clocksOf(const Examples& examples) {
  constexpr size_t kMostClocks = 6;
  std::vector<const SplitColumn*> clocks;
  for (const SplitColumn& column : examples.columns) {
    if (isFree(column) && !column.isCoded() && clocks.size() < kMostClocks && isClock(column))
      clocks.push_back(&column);
  }
  return clocks;
}

}  // namespace hg::data
