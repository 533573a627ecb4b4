#include "data/table/typing.h"

#include <algorithm>

#include "base/shape.h"
#include "base/suggest.h"
#include "data/table/identifiers.h"
#include "data/table/measures.h"

namespace hg::sheet {
namespace {

/// Below this many rows, distinct values prove nothing.
constexpr int kEnoughRows = 20;

/// Whether a name's first or last word is in a list.
bool hasWord(std::string_view name, std::string_view words) {
  size_t end = 0;
  while (end < name.size() && isLetter(name[end])) ++end;
  size_t start = name.size();
  while (start > 0 && isLetter(name[start - 1])) --start;
  return isAmong(name.substr(0, end), words) || isAmong(name.substr(start), words);
}

/// Numbers under "shop_id" and "class_id" are labels, and no amounts.
bool hasIdName(const ColumnReading& plan) { return hasIdWord(plan.column->name); }

bool countsRows(const ColumnReading& plan) {
  const Survey& survey = plan.survey;
  if (!survey.isCounter || survey.numbers.count < survey.rows) return false;
  if (plan.column->isUnnamed || isAmong(plan.column->name, "index|row|no|no.|nr|nr.")) return true;
  constexpr std::string_view kAxes = "t|x|y|time|step|frame|epoch|second|seconds|minute|hour|day|week|month|year|age";
  return survey.rows >= kEnoughRows && !isAmong(plan.column->name, kAxes);
}

/// Whether the numbers are dates such as 20230301, or Unix times.
bool arePackedDates(const ColumnReading& plan) {
  const Survey& survey = plan.survey;
  const Notation notation = survey.packed.likeliest();
  const int count = survey.packed.count(notation);
  if (!survey.currency.empty() || survey.percents || !survey.isDominatedBy(count + survey.dates.count)) return false;
  const TimeHeading heading = plan.timeHeading;
  if (heading == TimeHeading::none) {
    const bool isSilent = plan.heading == Heading::blank || plan.heading == Heading::unknown;
    return isSilent && count == survey.numbers.count && survey.packed.speakForThemselves();
  }
  if (!isUnixTime(notation)) return heading < TimeHeading::duration;
  const bool mayBeMoment = heading == TimeHeading::time || heading == TimeHeading::clock;
  return heading == TimeHeading::moment || (mayBeMoment && survey.packed.areWithin(0.5));
}

/// 18.00.00 could be a date, but not all times of day could.
bool areDottedTimes(const ColumnReading& plan) {
  const Survey& survey = plan.survey;
  if (!survey.isDominatedBy(survey.dottedTimes) || survey.dottedTimes < survey.dates.count) return false;
  const bool isNamed = plan.timeHeading == TimeHeading::time || plan.timeHeading == TimeHeading::clock;
  if (survey.isDominatedBy(survey.dates.count)) return false;
  // Versions and codes of three parts have no such header.
  return isNamed || std::ranges::all_of(survey.distinct, [](std::string_view cell) { return cell.ends_with(".00"); });
}

/// Whether the cells are amounts of one dimension, and too many to be choices such as doses.
bool areAmounts(const ColumnReading& plan) {
  constexpr int kSeveral = 6;
  const Survey& survey = plan.survey;
  const CommonUnit common = commonUnitOf(plan);
  if (common.count == 0 || plan.heading >= Heading::id || !survey.isDominatedBy(common.count + survey.numbers.count)) {
    return false;
  }
  if (survey.bare && !common.settlesBare && 10 * survey.bare.count > survey.present()) return false;
  const int distinct = sizeOf(survey.distinct);
  const bool isMany = survey.distinct.size() > Survey::kFewValues;
  const bool isVaried = isMany || (distinct > 1 && 2 * distinct > survey.present());
  if (survey.hasDurations() || survey.primes > 0)
    return isVaried || distinct >= kSeveral || plan.timeHeading != TimeHeading::none;
  if (survey.bare && !common.settlesBare) return false;
  // Seats, flats and decades end in a letter too.
  const std::string_view first = survey.amounts.cell;
  const bool standsApart = first.find_first_of(" .,") != std::string_view::npos || !isLetter(first.back());
  if (data::isUnit(common.unit) && (standsApart || common.unit.size() > 1))
    return isVaried || (standsApart && distinct >= kSeveral);
  const bool isPlausible = standsApart || common.unit.empty() || (data::isUnit(common.unit) && !survey.bare);
  return isPlausible && isMany;
}

/// `hasDays` says that the table has a column of dates with no times.
std::optional<Type> guessType(ColumnReading& plan, bool hasDays) {
  const Survey& survey = plan.survey;
  if (survey.present() == 0) return Type::number;
  if (areDottedTimes(plan)) {
    plan.format.timeOfDay = true;
    return Type::date;
  }
  const bool hasDurations = 2 * survey.clocks.count > survey.dates.count &&
                            (survey.spans > 0 || survey.clocks.areDurations(plan.timeHeading, hasDays));
  if (hasDurations && areAmounts(plan)) return Type::number;
  // A few hours are the names of shifts or meals.
  const bool isFew = survey.distinct.size() <= Survey::kFewValues && plan.timeHeading == TimeHeading::none;
  if (isFew && survey.hoursAlone == survey.present()) return {};
  // The moment of an export, on every row, says nothing that is worth asking for its order.
  if (survey.order.either && survey.distinct.size() == 1 && survey.datesWithTime >= kEnoughRows) return {};
  // A spreadsheet shows a date that has lost its format as a serial day.
  const bool hasSerials =
      (survey.dates || hasWord(plan.column->name, "date|datum|fecha")) && survey.least > 10'000 && survey.most < 80'000;
  const int dates =
      survey.dates.count - (survey.shortMonths.haveYears(plan.timeHeading) ? 0 : survey.shortMonths.count());
  if (survey.isDominatedBy(dates + (hasSerials ? survey.numbers.count : 0)) || arePackedDates(plan)) return Type::date;
  if (!survey.isDominatedBy(survey.numbers.count)) return areAmounts(plan) ? std::optional(Type::number) : std::nullopt;
  if (countsRows(plan)) return Type::id;
  if (survey.isWhole && (survey.codes || hasIdName(plan))) return {};
  return Type::number;
}

/// Says why a column that is nearly numbers or dates is read as words.
void explainWords(const ColumnReading& plan, RawTable& table) {
  const Survey& survey = plan.survey;
  if (survey.words && 2 * survey.words.count < survey.present()) {
    if (2 * survey.shortMonths.count() > survey.dates.count) return;
    const char* type = survey.numbers.count >= survey.dates.count ? "number" : "date";
    warnAt(table, "mixedColumn", plan, survey.words,
           cat("is not a ", type, ", though most cells are, so the column is read as words; list such cells in the ",
               "option missing, or make the column a ", type, " with the option types"));
  } else if (2 * survey.amounts.count > survey.present() && survey.distinct.size() > Survey::kFewValues) {
    const CommonUnit common = commonUnitOf(plan);
    if (!data::isUnit(common.unit) || (common.unit.size() == 1 && !survey.amounts.cell.contains(' '))) return;
    warnAt(table, "unitCells", plan, survey.amounts,
           cat("has a unit, but not all cells convert to ", common.unit,
               ", so the column is read as words; to have numbers, give every cell such a unit"));
  }
}

}  // namespace

void decideTypes(std::span<ColumnReading> plans, RawTable& table) {
  const bool hasDays = std::ranges::any_of(plans, [](const ColumnReading& plan) {
    return plan.survey.dates && plan.survey.datesWithTime + plan.survey.timesOfDay == 0;
  });
  for (ColumnReading& plan : plans) {
    if (plan.type == Type::date && areDottedTimes(plan)) plan.format.timeOfDay = true;
    if (plan.type) continue;
    plan.heading = headingOf(plan.column->name);
    plan.type = guessType(plan, hasDays);
    const bool hasUnits = plan.type == Type::number && !plan.survey.isDominatedBy(plan.survey.numbers.count);
    if (!hasUnits && isIdentifier(plan)) plan.type = Type::id;
  }
  for (ColumnReading& plan : plans) {
    if (mirrorsIdentifier(plan, plans)) plan.type = Type::id;
  }
  for (ColumnReading& plan : plans) {
    if (plan.isOnlyForId && plan.type != Type::id) plan.type = Type::text;
    if (!plan.type) explainWords(plan, table);
  }
}

Type typeOfWords(const ColumnReading& plan, int present, std::span<const std::string_view> levels) {
  constexpr int kManyLevels = 50;
  constexpr int kLongLevel = 60;
  const int distinct = sizeOf(levels);
  const bool isMostlyDistinct = 2 * distinct > present;
  if (isMostlyDistinct && hasIdName(plan)) return Type::id;
  const auto sample = levels.first(std::min<size_t>(levels.size(), 1000));
  int64_t bytes = 0;
  int spaced = 0;
  for (const std::string_view level : sample) {
    bytes += sizeOf(level);
    spaced += level.contains(' ') ? 1 : 0;
  }
  const bool isUnique = present >= kEnoughRows && distinct >= 0.95 * present;
  if (isUnique || (isMostlyDistinct && distinct > kManyLevels))
    return 2 * spaced > sizeOf(sample) ? Type::text : Type::id;
  return distinct > kManyLevels && bytes > int64_t{kLongLevel} * sizeOf(sample) ? Type::text : Type::category;
}

}  // namespace hg::sheet
