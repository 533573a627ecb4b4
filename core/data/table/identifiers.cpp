#include "data/table/identifiers.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "base/shape.h"
#include "data/table/dates.h"
#include "data/table/forms.h"
#include "data/table/numbers.h"
#include "data/table/vocabulary.h"

namespace hg::sheet {
namespace {

/// With fewer values than this, a column is a choice among kinds unless there is good evidence that it is not.
constexpr int kSeveral = 8;
/// More than the months, and than most scales.
constexpr int kMany = 13;
constexpr int kManyValues = 20;
constexpr int kMostLabels = 60;

/// The share of a column's different values for which something holds, judged on a few from all along it.
template <class Holds>
double shareOf(const Sample& sample, Holds holds) {
  constexpr int kJudged = 60;
  const int distinct = sizeOf(sample.levels);
  const int judged = std::min(distinct, kJudged);
  int count = 0;
  for (int i = 0; i < judged; ++i) count += holds(sample.levels[i * distinct / judged]) ? 1 : 0;
  return static_cast<double>(count) / judged;
}

bool isKind(Heading heading) { return heading == Heading::kind || heading == Heading::looseKind; }

bool isMostlyDistinct(const Sample& sample) { return 2 * sizeOf(sample.levels) > sample.present; }

/// Countries, months, trades and the like. Short capitals are their abbreviations.
bool hasCommonLevels(const Sample& sample) {
  const auto isAbbreviation = [](std::string_view cell) {
    return cell.size() <= 3 && std::ranges::all_of(cell, [](char c) { return c >= 'A' && c <= 'Z'; });
  };
  return shareOf(sample, hasCommonWord) >= 0.3 || shareOf(sample, isAbbreviation) >= 0.9;
}

/// The days of the week in Chinese all start with one surname, so it takes several.
bool hasEastAsianNames(const Sample& sample) {
  std::vector<std::string_view> surnames;
  const double share = shareOf(sample, [&](std::string_view cell) {
    const std::string_view surname = eastAsianSurname(cell);
    if (!surname.empty() && !std::ranges::contains(surnames, surname)) surnames.push_back(surname);
    return !surname.empty();
  });
  return surnames.size() >= 3 && share >= (sizeOf(sample.levels) < kSeveral ? 0.8 : 0.6);
}

double shareOfPhrases(const Sample& sample) {
  return shareOf(sample, [](std::string_view cell) { return cell.contains(' '); });
}

bool hasNames(const Sample& sample, Heading heading) {
  const int distinct = sizeOf(sample.levels);
  const double known = shareOf(sample, hasPersonalName);
  const double shaped = shareOf(sample, isShapedLikeName);
  if (known >= 0.6 && distinct > 1) return true;
  if (hasCommonLevels(sample)) return false;
  if (hasEastAsianNames(sample)) return true;
  if (heading >= Heading::name) {
    return known >= 0.25 || shaped >= 0.9 ||
           shareOf(sample, [](std::string_view cell) { return !eastAsianSurname(cell).empty(); }) >= 0.8;
  }
  if (known >= 0.3 && known * distinct > 1.5) return true;
  // A lone name has one chance to be listed, and a full name two.
  if (distinct >= kMany && known >= 0.12 && known * distinct > 2.5 && shareOfPhrases(sample) <= 0.1 &&
      known > shareOf(sample, hasCommonWord)) {
    return true;
  }
  return shaped >= 0.8 && distinct >= (known > 0 ? 5 : kSeveral + 2);
}

/// User names and addresses have a number beside words that differ each time, unlike "Boeing 737" and "Boeing 747".
template <class WordsOf>
double shareOfNewWords(const Sample& sample, WordsOf wordsIn) {
  std::vector<std::string> seen{""};
  return shareOf(sample, [&](std::string_view cell) {
    const std::string words(wordsIn(cell));
    if (std::ranges::contains(seen, words)) return false;
    seen.push_back(words);
    return true;
  });
}

/// "P01" to "P30", but not "week 1" to "week 30".
bool isNumbered(const Sample& sample) {
  const std::string_view stem = stemOf(sample.levels.back());
  return !stem.empty() && !hasCommonWord(stem) &&
         shareOf(sample, [&](std::string_view cell) { return stemOf(cell) == stem; }) >= 0.9;
}

/// Random codes of one length, such as "9f3a61c0". Those that mean something keep their digits in the same places.
bool areOpaque(const Sample& sample) {
  constexpr size_t kShortest = 6;
  const size_t size = sample.levels[0].size();
  const auto isCode = [&](std::string_view cell) {
    return cell.size() == size && cell.find_first_of(" .,:/#+") == std::string_view::npos;
  };
  const auto placesOfDigits = [](std::string_view cell) {
    std::string places(cell);
    for (char& c : places) c = isDigit(c) ? '0' : 'a';
    return places;
  };
  return sizeOf(sample.levels) >= kSeveral && size >= kShortest && shareOf(sample, isCode) >= 0.9 &&
         shareOfNewWords(sample, placesOfDigits) > 0.4;
}

/// Many values, each in a few rows.
bool isThinlySpread(const Sample& sample) {
  constexpr int kFewRows = 8;
  const int distinct = sizeOf(sample.levels);
  return distinct >= kManyValues && sample.present <= kFewRows * distinct &&
         kFewRows * std::ranges::max(sample.counts) <= sample.present;
}

/// Names are all lone or all full, and short. Trades, colours and places are of one word or several, or are compounds.
bool haveOneForm(const Sample& sample) {
  const double phrases = shareOfPhrases(sample);
  const auto isSentenceCase = [](std::string_view cell) {
    return !startsSmall(cell) && startsSmall(cell.substr(cell.rfind(' ') + 1));
  };
  if (phrases >= 0.9) return shareOf(sample, isSentenceCase) < 0.5;
  const auto isLong = [](std::string_view cell) {
    constexpr int kLongWord = 12;
    const auto startsLetter = [](char c) { return isLetter(c) || static_cast<uint8_t>(c) >= 0xc0; };
    // A user's name may be long, and starts small.
    return !startsSmall(cell) && std::ranges::count_if(cell, startsLetter) >= kLongWord;
  };
  return phrases < 0.1 && shareOf(sample, isLong) < 0.2;
}

/// Short values that seldom repeat. Whatever they are, a model could only learn them by heart.
bool isScattered(const Sample& sample) {
  const int distinct = sizeOf(sample.levels);
  // Numbers with a unit or with many slips have warnings of their own.
  const auto isLabel = [](std::string_view cell) {
    return std::ranges::count(cell, ' ') < 4 && !isDigit(cell[0]) && !std::string_view("+-<>[({$").contains(cell[0]);
  };
  if (shareOf(sample, isLabel) < 0.8) return false;
  // From kManyValues on, distinct words are an id and distinct phrases are text in any case.
  if (distinct >= 0.95 * sample.present) return distinct >= kSeveral && sample.present < kManyValues;
  return isThinlySpread(sample) && (haveOneForm(sample) || shareOf(sample, hasPersonalName) >= 0.1);
}

bool areIdentifyingWords(const ColumnReading& plan, Heading heading) {
  const Sample& sample = plan.sample;
  const int distinct = sizeOf(sample.levels);
  if (shareOf(sample, isLocator) >= 0.2) return true;
  const auto isFullName = [](std::string_view cell) { return isShapedLikeName(cell) && hasPersonalName(cell); };
  if (isKind(heading)) {
    // "class_id" is a label, and "product_id" stands for things.
    if (hasIdWord(plan.column->name) && (distinct > kMostLabels || isThinlySpread(sample))) return true;
    if (isThinlySpread(sample) && areOpaque(sample)) return true;
    const double named = shareOf(sample, isFullName);
    if (distinct >= kSeveral ? named >= 0.7 : distinct > 2 && named == 1 && !hasCommonLevels(sample)) return true;
    if (heading == Heading::kind) return false;
  }
  if (shareOf(sample, isDialled) >= 0.6 || (distinct > 2 && shareOf(sample, isStreetAddress) >= 0.5)) return true;

  if (hasNames(sample, heading) || areOpaque(sample)) return true;
  if (heading == Heading::looseKind) return false;
  const auto handleOf = [](std::string_view cell) { return isHandle(cell) ? stemOf(cell) : ""; };
  if (distinct >= kMany &&
      (shareOfNewWords(sample, handleOf) >= 0.15 || shareOfNewWords(sample, nameBesideNumber) >= 0.8)) {
    return true;
  }
  const bool isSeveral = distinct >= kSeveral || (distinct > 2 && isMostlyDistinct(sample));
  if (heading >= Heading::contact && isSeveral) return true;
  if (heading == Heading::id && isMostlyDistinct(sample)) return true;
  const auto isDigits = [](std::string_view cell) { return cell.size() > 3 && std::ranges::all_of(cell, isDigit); };
  if (distinct >= kMany && plan.survey.codes && shareOf(sample, isDigits) >= 0.9) return true;
  const auto isInitial = [](std::string_view cell) { return cell.size() == 1; };
  if (heading == Heading::subject && isSeveral && shareOf(sample, isInitial) == 1) return true;
  if (isNumbered(sample) && (distinct >= kMany || heading == Heading::subject)) return true;
  const auto isLongSerial = [](std::string_view cell) {
    return isSerial(cell) && !cell.contains(' ') && std::ranges::count_if(cell, isDigit) > 3;
  };
  if (distinct >= kSeveral ? shareOf(sample, isSerial) >= 0.8 : distinct > 2 && shareOf(sample, isLongSerial) == 1) {
    return true;
  }
  return !hasCommonLevels(sample) && ((heading >= Heading::name && isSeveral) || isScattered(sample));
}

/// Years, yyyymm, yyyymmdd, and Unix time in seconds or finer.
bool areTimes(const ColumnReading& plan) {
  const double least = plan.survey.least;
  const double most = plan.survey.most;
  for (const double unit : {1.0, 1e3, 1e6, 1e9}) {
    if (least >= 6e8 * unit && most <= 2.2e9 * unit) return true;
  }
  for (const double unit : {1.0, 1e2, 1e4, 1e6, 1e8, 1e10}) {
    if (least < (unit == 1 ? 1500 : 1900) * unit || most >= 2101 * unit) continue;
    const auto hasMonth = [](std::string_view cell) { return cell.substr(4, 2) >= "01" && cell.substr(4, 2) <= "12"; };
    return unit == 1 || shareOf(plan.sample, [&](auto cell) { return cell.size() > 5 && hasMonth(cell); }) == 1;
  }
  return false;
}

/// Whether the numbers fill their range, as those that are handed out in turn do.
bool areConsecutive(const ColumnReading& plan) {
  return sizeOf(plan.sample.levels) >= 0.9 * (plan.survey.most - plan.survey.least + 1);
}

/// Whether the values come more evenly than chance would have them, as when each subject has five visits.
bool areBalanced(const Sample& sample) {
  const double mean = static_cast<double>(sample.present) / sizeOf(sample.counts);
  double squares = 0;
  for (const int count : sample.counts) squares += (count - mean) * (count - mean);
  return mean >= 2 && squares / sizeOf(sample.counts) < (mean - 1) / 5;
}

/// With no help from the header. A measurement varies in length, is often round, and repeats only by chance.
bool areSerialNumbers(const ColumnReading& plan, bool isBlank) {
  const Sample& sample = plan.sample;
  const int distinct = sizeOf(sample.levels);
  const double least = plan.survey.least;
  const double span = plan.survey.most - least + 1;
  if (distinct < kSeveral || areTimes(plan)) return false;
  if (shareOf(sample, [](std::string_view cell) { return cell.ends_with('0'); }) > 0.5) return false;
  const size_t digits = cat(least).size();
  const bool isOneLength = digits == cat(plan.survey.most).size();
  const bool repeats = 2 * sample.present >= 3 * distinct;
  if (isOneLength && digits >= 9 && (isBlank || repeats)) return true;

  const bool isDesigned = areBalanced(sample) || (repeats && sample.runs == distinct);
  if (areConsecutive(plan)) {
    const bool startsAfresh = std::fmod(least, 100) <= 1;
    if (least >= 1000 && distinct >= kMany && distinct == sample.present && sample.present == span) return isBlank;
    if (least >= 1000) return repeats && (isBlank ? isDesigned || startsAfresh : isDesigned && startsAfresh);
    const bool isCalendar = distinct == 24 || distinct == 31 || distinct == 52 || distinct == 53 || distinct >= 365;
    const bool outnumbersVisits = sample.runs == distinct || distinct * distinct > sample.present;
    return isBlank && startsAfresh && isDesigned && outnumbersVisits && distinct >= kMany &&
           (!isCalendar || distinct > 366);
  }
  const bool isSparse = span > 10.0 * sample.present;
  return isOneLength && repeats && digits >= (isBlank ? 4 : 7) && (isSparse || isDesigned);
}

/// Many numbers that each have their share of the rows. A count has a few common values, and a measure many lone ones.
bool areSharedOut(const ColumnReading& plan) {
  const Sample& sample = plan.sample;
  const int distinct = sizeOf(sample.levels);
  if (distinct < kSeveral || 3 * std::ranges::count(sample.counts, 1) > distinct) return false;
  if (sample.runs == distinct || areBalanced(sample)) return true;
  // Engines come in sizes too, which are large and far apart.
  const bool areSmall = plan.survey.most < 1000 || plan.survey.most - plan.survey.least < 10 * distinct;
  return areSmall && distinct >= kMany && std::ranges::max(sample.counts) <= (2 * sample.present / distinct) + 4;
}

bool areIdentifyingNumbers(const ColumnReading& plan, Heading heading) {
  const Survey& survey = plan.survey;
  const Sample& sample = plan.sample;
  const int distinct = sizeOf(sample.levels);
  if (isKind(heading) || !survey.currency.empty() || survey.percents) return false;
  if (shareOf(sample, isDialled) >= 0.9) return true;
  if (heading == Heading::contact && survey.most >= 100'000) return true;
  if (survey.least < 0) return false;
  // A count of something starts at none, and has one value far more often than the rest.
  if (heading == Heading::subject && wordsOf(plan.column->name).size() == 1 && distinct > 2) {
    return survey.least > 0 || (distinct >= kMany && 4 * std::ranges::max(sample.counts) <= sample.present);
  }
  if (heading == Heading::code && survey.least >= 10'000 && distinct >= kSeveral) return true;
  if (namesNumberedThing(plan.column->name) && areSharedOut(plan)) return true;
  return areSerialNumbers(plan, heading != Heading::unknown);
}

}  // namespace

bool isIdentifier(const ColumnReading& plan) {
  const Sample& sample = plan.sample;
  if (sample.levels.empty() || plan.type == Type::date) return false;
  if (shareOf(sample, isIpAddress) >= 0.9) return true;
  if (plan.type && !plan.survey.isWhole) return false;
  const Heading heading = plan.heading;
  // "passport" and "login" may head answers of yes and no.
  const auto isAnswer = [](std::string_view cell) { return isAmong(cell, "0|1|y|n|yes|no|true|false"); };
  if (heading == Heading::identity && shareOf(sample, isAnswer) < 1) return true;
  return plan.type ? areIdentifyingNumbers(plan, heading) : areIdentifyingWords(plan, heading);
}

bool mirrorsIdentifier(const ColumnReading& plan, std::span<const ColumnReading> plans) {
  const Sample& sample = plan.sample;
  if (sizeOf(sample.levels) < kSeveral || 4 * sizeOf(sample.levels) > 3 * sample.present) return false;
  const bool couldBe = plan.type ? plan.type == Type::number && plan.heading == Heading::blank && plan.survey.isWhole &&
                                       areConsecutive(plan)
                                 : !isKind(plan.heading) && !hasCommonLevels(sample);
  const auto isTwin = [&](const ColumnReading& other) {
    return other.type == Type::id && other.sample.pattern == sample.pattern;
  };
  return couldBe && std::ranges::any_of(plans, isTwin);
}

}  // namespace hg::sheet
