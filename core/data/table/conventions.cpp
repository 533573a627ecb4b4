#include "data/table/conventions.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <vector>

#include "base/suggest.h"
#include "data/table/cells.h"
#include "data/table/measures.h"

namespace hg::sheet {
namespace {

using data::DateOrder;
using data::DecimalMark;
using data::Percent;
using Range = std::array<double, 2>;

/// The side that some cells need, if none needs the other.
template <class Convention>
std::optional<Convention> sideOf(const Vote& vote) {
  if ((vote.first.count > 0) == (vote.second.count > 0)) return {};
  return static_cast<Convention>(vote.first ? 0 : 1);
}

template <class Convention>
std::optional<Convention> firstOf(std::initializer_list<std::optional<Convention>> choices) {
  for (const auto& choice : choices) {
    if (choice) return choice;
  }
  return {};
}

/// What several columns show together.
struct Consensus {
  Vote decimal;
  Vote order;

  void add(const Survey& survey, Type type) {
    Vote& sum = type == Type::number ? decimal : order;
    const Vote& vote = type == Type::number ? survey.decimal : survey.order;
    if (vote.first) sum.first = vote.first;
    if (vote.second) sum.second = vote.second;
  }
};

/// From the first rows of the columns that the model has no use for.
Consensus consensusOfUnread(std::span<const ColumnReading> plans, const RawTable& table) {
  constexpr size_t kBlocks = 4;
  std::vector<bool> isRead(table.columns.size());
  for (const ColumnReading& plan : plans) isRead[plan.column - table.columns.data()] = !plan.isOnlyForId;
  Consensus consensus;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const Cells& cells = table.columns[i].cells;
    Survey survey;
    for (size_t block = 0; !isRead[i] && block < std::min(kBlocks, cells.blockCount()); ++block) {
      cells.forEachIn(block, [&](std::string_view cell) { survey.add(cell, {}); });
    }
    if (!survey.words) consensus.add(survey, survey.dates ? Type::date : Type::number);
  }
  return consensus;
}

double largestOf(const Range& range) { return std::max(std::abs(range[0]), std::abs(range[1])); }
double smallestOf(const Range& range) { return std::max({0.0, range[0], -range[1]}); }

/// The mark under which cells such as 2,125 lie near the range that was learned, if under the other they lie far from
/// it.
std::optional<DecimalMark> markThatFits(const ColumnReading& plan) {
  const data::ColumnFormat& saved = plan.wanted->format;
  if (!saved.range || largestOf(*saved.range) == 0) return {};
  const Survey& survey = plan.survey;
  const bool hasComma = survey.decimal.either.cell.contains(',');
  const double top = largestOf(*saved.range);
  double bottom = smallestOf(*saved.range);
  // A range that takes in zero says nothing against small values, but with no decimal comma in sight they are unlikely.
  if (bottom == 0 && hasComma && saved.conventions.decimal != DecimalMark::comma) bottom = top / 100;
  const auto amount = parseAmount(survey.decimal.either.cell, '.');
  const data::Conversion step = amount ? conversionOfCell(amount->unit, plan.unit).value_or(plan.bare) : plan.bare;
  const auto misfit = [&](double scale) {
    const double least = std::abs(step(scale * survey.leastOpen));
    return std::max({1.0, std::abs(step(scale * survey.mostOpen)) / top, least > 0 ? bottom / least : 1});
  };
  const double asDecimals = misfit(1);
  const double asThousands = misfit(1000);
  const double best = std::min(asDecimals, asThousands);
  if (best > 10 || std::max(asDecimals, asThousands) < 10 * best) return {};
  return hasComma == (asDecimals < asThousands) ? DecimalMark::comma : DecimalMark::point;
}

/// Whether the numbers of training, which had no percent signs, were fractions or out of a hundred.
std::optional<Percent> percentThatFits(const ColumnReading& plan) {
  const auto& range = plan.wanted->format.range;
  const bool isNamed = data::conversion(plan.unit, "%").has_value();
  if (plan.wanted->format.declared) return plan.wanted->format.isOutOfHundred() ? Percent::ignore : Percent::divide;
  if (!range) return isNamed ? Percent::ignore : Percent::divide;
  const double top = largestOf(*range);
  const double bottom = smallestOf(*range);
  const double written = 100 * std::max(std::abs(plan.survey.least), std::abs(plan.survey.most));
  if (written == 0 || (isNamed && top > 1)) return Percent::ignore;
  if (top <= 2 && written > 2 * top) return Percent::divide;
  const bool isTooSmallAsFraction = top > 2 || written / 100 < bottom / 3;
  if (isTooSmallAsFraction && written <= 3 * top && written >= bottom / 30) return Percent::ignore;
  return {};
}

class Judge {
 public:
  Judge(std::span<const ColumnReading> plans, const FileFacts& facts, RawTable& table)
      : plans_(plans), facts_(facts), table_(table) {
    for (const ColumnReading& plan : plans) {
      if (plan.hasValues()) file_.add(plan.survey, plan.type.value_or(Type::number));
    }
  }

  Result<> settleNumbers(ColumnReading& plan) {
    HG_TRY(settleUnit(plan, table_));
    settleLedger(plan);
    HG_TRY(settleDecimal(plan));
    return plan.wanted != nullptr ? settleWantedPercent(plan) : settleOwnPercent(plan);
  }

  Result<> settleDates(ColumnReading& plan) {
    settleNotation(plan);
    settleCentury(plan);
    return settleOrder(plan);
  }

 private:
  const Consensus& unread() {
    if (!unread_) unread_ = consensusOfUnread(plans_, table_);
    return *unread_;
  }

  /// For a column that shows nothing itself, in a file whose other columns do not either.
  std::optional<DecimalMark> likelyDecimal(const ColumnReading& plan) {
    const Survey& survey = plan.survey;
    const auto saved = plan.wanted != nullptr ? plan.wanted->format.conventions.decimal : std::nullopt;
    const bool takesPoint = isAmong(survey.currency, "$|US$|£|¥|￥|円|元|₩|￦|원|₹");
    if (!survey.decimal.either) return saved || !takesPoint ? saved : DecimalMark::point;

    // Semicolons separate cells where commas are decimal marks, and commas where points are.
    const bool hasComma = survey.decimal.either.cell.contains(',');
    const bool hasSemicolons = facts_.separator == ";";
    std::optional<DecimalMark> own;
    if (takesPoint || (!hasComma && facts_.separator == "," && survey.currency.empty())) own = DecimalMark::point;
    if (!takesPoint && hasComma && hasSemicolons) own = DecimalMark::comma;
    const bool isLonePoint = !hasComma && !hasSemicolons && survey.currency.empty();
    const auto usual = isLonePoint ? std::optional(DecimalMark::point) : std::nullopt;
    if (plan.wanted == nullptr) return own ? own : usual;

    const auto others = sideOf<DecimalMark>(unread().decimal);
    const bool isLikeTraining = saved && (own == saved || (hasSemicolons && saved == DecimalMark::comma));
    if (isLikeTraining) return saved;
    return firstOf({others, markThatFits(plan), own, saved, usual});
  }

  /// A column's own cells come first, then the option. One that contradicts itself has nothing else.
  Result<> settleDecimal(ColumnReading& plan) {
    const Vote& vote = plan.survey.decimal;
    auto& decimal = plan.format.conventions.decimal;
    decimal = firstOf({sideOf<DecimalMark>(vote), facts_.options.decimal});
    if (!decimal && !vote.first) decimal = sideOf<DecimalMark>(file_.decimal);
    if (!decimal && !vote.first) decimal = likelyDecimal(plan);
    if (!decimal && vote.either) {
      return fail("invalidFile", placeOf(plan, vote.either, table_), " could have decimals or thousands; ",
                  R"(set the option decimal to "." or ",", whichever is the decimal mark)");
    }
    if (vote.first && vote.second) {
      warnAt(table_, "mixedDecimals", plan, vote.second,
             cat("has a decimal comma, and ", quote(vote.first.cell), " a point"));
    }
    return {};
  }

  static void settleLedger(ColumnReading& plan) {
    const Survey& survey = plan.survey;
    // A card's statement marks only its credits, which count against what is owed.
    const bool marksCreditsAlone =
        survey.credits > 0 && survey.debits == 0 && survey.bare.count > survey.credits && survey.least >= 0;
    const bool isNegative = plan.wanted != nullptr && !marksCreditsAlone
                                ? plan.wanted->format.negativeCredits.value_or(false) && survey.debits == 0
                                : marksCreditsAlone;
    if (isNegative) plan.format.negativeCredits = true;
    // Where losses are in brackets and no cell has a 0, the accounting format has written it as a dash.
    if (plan.wanted != nullptr || !survey.dashes || survey.brackets == 0 || survey.hasZero) return;
    const auto isListed = [&](const auto& spellings) { return std::ranges::contains(spellings, survey.dashes.cell); };
    if (isListed(plan.rules.missing) || isListed(plan.rules.notMissing)) return;
    plan.format.notMissing = {{std::string(survey.dashes.cell)}};
    plan.rules.notMissing.emplace_back(survey.dashes.cell);
  }

  Result<> refuseBare(const ColumnReading& plan, const Evidence& evidence, const char* ignored) const {
    const Evidence& percents = plan.survey.percents;
    return fail("invalidFile", placeOf(plan, evidence, table_), " has no percent sign, unlike ",
                percents ? quote(percents.cell) : "the training data",
                R"(; add the signs (%), or set the option percent to "divide" if 0.12 means 12%)", ignored);
  }

  Result<> settleOwnPercent(ColumnReading& plan) const {
    const Survey& survey = plan.survey;
    if (plan.column->declared == Declared::percent) plan.format.conventions.percent = Percent::divide;
    // A slip among amounts or durations says nothing of the column.
    if (survey.percents.count <= survey.amounts.count + survey.clocks.count) return {};
    if (survey.bare && !facts_.options.percent) return refuseBare(plan, survey.bare, R"(, or to "ignore" if 12 does)");
    plan.format.conventions.percent = facts_.options.percent.value_or(Percent::divide);
    return {};
  }

  Result<> settleWantedPercent(ColumnReading& plan) const {
    const Survey& survey = plan.survey;
    const data::ColumnFormat& saved = plan.wanted->format;
    const auto option = facts_.options.percent;
    const bool isStored = plan.column->declared == Declared::percent;
    auto& percent = plan.format.conventions.percent;
    percent = saved.conventions.percent;
    if (!percent && (survey.percents || isStored)) {
      percent = option && !isStored ? option : percentThatFits(plan);
      if (!percent && !isStored) {
        return fail("invalidData", placeOf(plan, survey.percents, table_),
                    R"( is in percent (%), unlike the training data; set the option percent to "divide" if that had )",
                    R"(12% as 0.12, or to "ignore" if as 12)");
      }
    }
    if (isStored && percent == Percent::ignore) plan.bare = {100};
    if (isStored || percent != Percent::divide || !plan.bare.isIdentity()) return {};
    if (option == Percent::ignore) plan.bare = {0.01};
    if (option) return {};

    const double top = saved.range ? largestOf(*saved.range) : HUGE_VAL;
    const double most = std::max(std::abs(survey.least), std::abs(survey.most));
    // A stored number may well be a fraction past 1, as a spreadsheet keeps 120%.
    const bool isLarge = survey.bare ? most > std::max(1.0, saved.range ? top : 0) : most > std::max(1.0, 2 * top);
    const bool isUnclear = survey.percents ? survey.bare.count > 0 : isLarge || most > 20 * top;
    if (!isUnclear) return {};
    return refuseBare(plan, survey.bare ? survey.bare : survey.numbers, R"(, or to "ignore" if 12 does)");
  }

  static void settleNotation(ColumnReading& plan) {
    const Survey& survey = plan.survey;
    data::ColumnFormat& format = plan.format;
    const data::ColumnFormat saved = plan.wanted != nullptr ? plan.wanted->format : data::ColumnFormat{};
    if (saved.timeOfDay && survey.dottedTimes > 0) format.timeOfDay = true;
    const bool areDigits = survey.numbers.count > survey.dates.count;
    if (!areDigits && survey.timesOfDay > 0 && survey.timesOfDay == survey.dates.count) format.timeOfDay = true;
    if (!areDigits && survey.clocks.count > 0 && survey.clocks.twoParts == survey.dates.count)
      format.notation = Notation::hoursMinutes;

    const Notation packing =
        plan.wanted != nullptr ? saved.notation.value_or(Notation::yyyymmdd) : survey.packed.likeliest();
    if (2 * survey.packed.count(packing) > survey.numbers.count) format.notation = packing;
    if (saved.offset && !survey.hasOffsets && !format.timeOfDay) plan.assumedOffset = *saved.offset;
  }

  Result<> settleOrder(ColumnReading& plan) {
    const Vote& vote = plan.survey.order;
    auto& order = plan.format.conventions.dateOrder;
    order = firstOf({sideOf<DateOrder>(vote), facts_.options.dateOrder});
    if (!order && !vote.first) order = sideOf<DateOrder>(file_.order);
    if (!order && !vote.first && plan.wanted != nullptr) {
      if (vote.either) order = sideOf<DateOrder>(unread().order);
      if (!order) order = plan.wanted->format.conventions.dateOrder;
    }
    if (plan.format.timeOfDay) return {};
    if (!order && vote.either) {
      return fail("invalidFile", placeOf(plan, vote.either, table_), " could have the day or the month first; ",
                  R"(set the option dateOrder to "dmy" or "mdy")");
    }
    if (vote.first && vote.second) {
      warnAt(table_, "mixedDates", plan, vote.second,
             cat("has the month first, and ", quote(vote.first.cell), " the day"));
    }
    return {};
  }

  /// The years that a schema or the option gives, where the column is not to choose its own.
  std::optional<Years> givenYears(const ColumnReading& plan) const {
    constexpr Years kPosixYears{1969, 2068};
    if (facts_.firstYear) return Years{*facts_.firstYear, *facts_.firstYear + 99};
    if (plan.wanted == nullptr || plan.wanted->format.years.isOpen) return {};
    const auto& span = plan.wanted->format.years.span;
    return span ? Years{span->front(), span->back()} : kPosixYears;
  }

  void settleCentury(ColumnReading& plan) const {
    const Survey& survey = plan.survey;
    const Era era = eraOf(plan.name());
    const int thisYear = facts_.thisYear;
    const auto given = givenYears(plan);
    const auto years = given ? given : fitYears(survey.years, era, thisYear);
    plan.firstYear = firstYearAround(years.value_or(Years{thisYear, thisYear}), era, thisYear);
    if (!years || plan.format.timeOfDay) return;
    plan.format.years.span = {years->first, years->last};
    // An option is the user's word, which no model overrules.
    if (survey.shortYears && !survey.years.full && !facts_.firstYear) plan.format.shortYears = true;
    if (given || !survey.shortYears || !isInDoubt(*years, thisYear)) return;
    warnAt(table_, "shortYears", plan, survey.shortYears,
           cat("has no century, and the column is read as ", years->first, " to ", years->last,
               "; if that is wrong, set the option firstYear to the earliest year that two digits can mean"));
  }

  std::span<const ColumnReading> plans_;
  const FileFacts& facts_;
  RawTable& table_;
  Consensus file_;
  std::optional<Consensus> unread_;
};

}  // namespace

Result<> settleConventions(std::span<ColumnReading> plans, const FileFacts& facts, RawTable& table) {
  Judge judge(plans, facts, table);
  for (ColumnReading& plan : plans) {
    if (plan.type == Type::number) HG_TRY(judge.settleNumbers(plan));
    if (plan.type == Type::date) HG_TRY(judge.settleDates(plan));
  }
  return {};
}

}  // namespace hg::sheet
