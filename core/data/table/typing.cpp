#include "data/table/typing.h"

#include <algorithm>
#include <initializer_list>

#include "base/shape.h"
#include "base/suggest.h"
#include "data/table/identifiers.h"
#include "data/table/numbers.h"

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

/// Whether `count` cells are enough to call the rest slips of the hand. "1, 2, 3, 4+" is a category all the same.
bool dominates(int count, const Survey& survey) {
  const int rest = survey.present() - count;
  if (rest > 1 && survey.distinct.size() <= Survey::kFewValues) return false;
  return count > 0 && (10 * int64_t{rest} <= survey.present() || (rest == 1 && count >= 3));
}

std::optional<Type> guessType(const ColumnReading& plan) {
  const Survey& survey = plan.survey;
  if (survey.present() == 0) return Type::number;
  // A spreadsheet shows a date that has lost its format as a serial day.
  const bool hasSerials =
      (survey.dates || hasWord(plan.column->name, "date|datum|fecha")) && survey.least > 10'000 && survey.most < 80'000;
  if (dominates(survey.dates.count + (hasSerials ? survey.numbers.count : 0), survey)) return Type::date;
  if (!dominates(survey.numbers.count, survey)) return {};
  if (countsRows(plan)) return Type::id;
  if (survey.isWhole && (survey.codes || hasIdName(plan))) return {};
  return Type::number;
}

/// The "mm" of "39.1 mm". It is empty unless the cell is a number and then a short word.
std::string_view unitOf(std::string_view cell) {
  constexpr size_t kLongestUnit = 12;
  const std::string_view amount = cell.substr(0, cell.find_first_not_of("0123456789.,+- "));
  const std::string_view unit = cell.substr(amount.size());
  const bool isAmount = parseNumber(trim(amount), '.') || parseNumber(trim(amount), ',');
  return isAmount && unit.size() <= kLongestUnit ? unit : "";
}

/// Whether the words are amounts of one unit, and too many to be choices such as doses.
bool isMeasured(const Survey& survey) {
  const std::string_view unit = unitOf(survey.words.cell);
  if (unit.empty() || survey.distinct.size() <= Survey::kFewValues) return false;
  return 2 * std::ranges::count(survey.distinct, unit, unitOf) > sizeOf(survey.distinct);
}

Convention sideOf(bool first, bool second) {
  if (first == second) return Convention::open;
  return first ? Convention::first : Convention::second;
}

/// The convention that all columns of a type agree on.
Convention consensus(std::span<const ColumnReading> plans, Type type, Vote Survey::* vote) {
  bool first = false;
  bool second = false;
  for (const ColumnReading& plan : plans) {
    if (plan.type != type) continue;
    first |= (plan.survey.*vote).first.count > 0;
    second |= (plan.survey.*vote).second.count > 0;
  }
  return sideOf(first, second);
}

/// A column's own cells come first, then the option, then `others` in turn. A column that contradicts itself has
/// only the option.
Convention settle(const Vote& vote, Convention option, std::initializer_list<Convention> others) {
  const Convention own = sideOf(vote.first.count > 0, vote.second.count > 0);
  if (own != Convention::open) return own;
  if (option != Convention::open || vote.first) return option;
  for (const Convention other : others) {
    if (other != Convention::open) return other;
  }
  return Convention::open;
}

struct Judge {
  const FileFacts& facts;
  RawTable& table;
  Conventions file;

  void warn(std::string_view code, const ColumnReading& plan, const Evidence& evidence, std::string_view what) const {
    const std::string message = cat(placeOf(plan, evidence, table), " ", what);
    table.warnings.push_back(warning(code, message, table.rowNumbers[evidence.row], plan.column->name));
  }

  Result<> settleDecimal(ColumnReading& plan) const {
    const Vote& vote = plan.survey.decimal;
    Convention& decimal = plan.conventions.decimal;
    // Where nothing hints at a decimal comma, a lone point is a decimal point. Dollars and pounds are such places too.
    const bool isPlain =
        (!facts.hasSemicolons && vote.either && !vote.either.cell.contains(',') && plan.survey.currency.empty()) ||
        plan.survey.currency == "$" || plan.survey.currency == "£";
    decimal =
        settle(vote, facts.options.decimal, {file.decimal, decimal, isPlain ? Convention::first : Convention::open});
    if (decimal == Convention::open && vote.either) {
      return fail("invalidFile", placeOf(plan, vote.either, table), " could have decimals or thousands; ",
                  R"(set the option decimal to "." or ",", whichever is the decimal mark)");
    }
    if (vote.first && vote.second) {
      warn("mixedDecimals", plan, vote.second, cat("has a decimal comma, and ", quote(vote.first.cell), " a point"));
    }
    return {};
  }

  Result<> settlePercent(ColumnReading& plan) const {
    const Survey& survey = plan.survey;
    Convention& percent = plan.conventions.percent;
    const bool isUnclear = survey.percents ? survey.bare && percent != Convention::second
                                           : percent == Convention::first && survey.bare && survey.most > 1;
    if (isUnclear && facts.options.percent == Convention::open) {
      return fail("invalidFile", placeOf(plan, survey.bare, table), " has no percent sign, unlike ",
                  survey.percents ? quote(survey.percents.cell) : "the training data",
                  R"(; add the signs, or set the option percent to "divide" if 0.12 means 12%)",
                  plan.isSaved ? "" : R"(, or to "ignore" if 12 does)");
    }
    if (survey.percents && percent == Convention::open) {
      percent = facts.options.percent == Convention::open ? Convention::first : facts.options.percent;
    }
    return {};
  }

  Result<> settleOrder(ColumnReading& plan) const {
    const Vote& vote = plan.survey.order;
    Convention& order = plan.conventions.order;
    order = settle(vote, facts.options.order, {file.order, order});
    if (order == Convention::open && vote.either) {
      return fail("invalidFile", placeOf(plan, vote.either, table), " could have the day or the month first; ",
                  R"(set the option dateOrder to "dmy" or "mdy")");
    }
    if (vote.first && vote.second) {
      warn("mixedDates", plan, vote.second, cat("has the month first, and ", quote(vote.first.cell), " the day"));
    }
    return {};
  }

  void settleCentury(ColumnReading& plan) const {
    const Survey& survey = plan.survey;
    const Era era = eraOf(plan.column->name);
    if (facts.firstYear > 0) plan.years = Years{facts.firstYear, facts.firstYear + 99};
    const bool isGuess = !plan.years;
    if (isGuess) plan.years = fitYears(survey.years, era, facts.thisYear);
    plan.firstYear = firstYearAround(plan.years.value_or(Years{facts.thisYear, facts.thisYear}), era, facts.thisYear);
    if (!isGuess || !plan.years || !survey.shortYears || !isInDoubt(*plan.years, facts.thisYear)) return;
    warn("shortYears", plan, survey.shortYears,
         cat("has no century, and the column is read as ", plan.years->first, " to ", plan.years->last,
             "; if that is wrong, set the option firstYear to the earliest year that two digits can mean"));
  }

  Result<> settleColumn(ColumnReading& plan) const {
    const Survey& survey = plan.survey;
    if (plan.type == Type::date) {
      settleCentury(plan);
      return settleOrder(plan);
    }
    if (plan.type == Type::number) {
      if (survey.otherCurrency) {
        const std::string what = cat("is not in ", survey.currency, " as earlier rows are; nothing was converted");
        warn("mixedCurrencies", plan, survey.otherCurrency, what);
      }
      HG_TRY(settleDecimal(plan));
      return settlePercent(plan);
    }
    if (!plan.type && survey.words && 2 * survey.words.count < survey.present()) {
      const char* type = survey.numbers.count >= survey.dates.count ? "number" : "date";
      warn("mixedColumn", plan, survey.words,
           cat("is not a ", type, ", though most cells are, so the column is read as words; list such cells in the ",
               "option missing, or make the column a ", type, " with the option types"));
    } else if (!plan.type && isMeasured(survey)) {
      warn("unitCells", plan, survey.words,
           cat("has a unit, so the column is read as words; to have numbers, take ", quote(unitOf(survey.words.cell)),
               " out of its cells"));
    }
    return {};
  }
};

}  // namespace

std::string placeOf(const ColumnReading& plan, const Evidence& evidence, const RawTable& table) {
  return cat("row ", table.rowNumbers[evidence.row], ", column ", quote(plan.column->name), ": ",
             quote(withoutMark(evidence.cell)));
}

Result<> decide(std::span<ColumnReading> plans, const FileFacts& facts, RawTable& table) {
  for (ColumnReading& plan : plans) {
    if (plan.type) continue;
    plan.heading = headingOf(plan.column->name);
    plan.type = guessType(plan);
    if (isIdentifier(plan)) plan.type = Type::id;
  }
  for (ColumnReading& plan : plans) {
    if (mirrorsIdentifier(plan, plans)) plan.type = Type::id;
  }
  for (ColumnReading& plan : plans) {
    if (plan.isOnlyForId && plan.type != Type::id) plan.type = Type::text;
  }
  const Conventions file{consensus(plans, Type::number, &Survey::decimal),
                         consensus(plans, Type::date, &Survey::order)};
  const Judge judge{facts, table, file};
  for (ColumnReading& plan : plans) HG_TRY(judge.settleColumn(plan));
  return {};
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
