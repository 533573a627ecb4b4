#include "data/table/measures.h"

#include <algorithm>

#include "base/suggest.h"
#include "data/pipeline/names.h"

namespace hg::sheet {
namespace {

using data::conversion;

bool isTime(std::string_view unit) { return conversion(unit, "s").has_value(); }

/// The commonest unit, or seconds for durations.
std::string leadingUnit(const ColumnReading& plan) {
  const Survey& survey = plan.survey;
  if (2 * survey.primes > survey.amounts.count) {
    return survey.mayBeInches && plan.timeHeading == TimeHeading::none ? "in" : "s";
  }
  const UnitTally* leader = nullptr;
  int times = 0;
  for (const UnitTally& tally : survey.units) {
    if (tally.unit.empty()) continue;
    if (leader == nullptr || tally.cells.count > leader->cells.count) leader = &tally;
    times += isTime(tally.unit) ? tally.cells.count : 0;
  }
  if (leader == nullptr) return survey.clocks.count > 0 ? "s" : "";
  if (leader->unit.starts_with("s/")) return leader->unit;
  if (survey.clocks.count > leader->cells.count || (leader->unit == "m" && times > 0)) return "s";
  const auto inSeconds = conversion(leader->unit, "s");
  if (!inSeconds) return leader->unit;
  const auto isOtherTime = [&](const UnitTally& tally) {
    const auto step = conversionOfCell(tally.unit, leader->unit);
    return step && !step->isIdentity();
  };
  const bool isMixed = inSeconds->factor <= 3600 && std::ranges::any_of(survey.units, isOtherTime);
  return isMixed || survey.hasDurations() ? "s" : leader->unit;
}

CommonUnit countedIn(const Survey& survey, std::string unit) {
  CommonUnit common{std::move(unit)};
  for (const auto& [spelling, cells] : survey.units) {
    const auto step = conversionOfCell(spelling, common.unit);
    if (step) common.count += cells.count;
    if (step && !step->isIdentity() && !common.converted) common.converted = cells;
  }
  const bool takesClocks = isTime(common.unit.substr(0, common.unit.find('/')));
  if (takesClocks) common.count += survey.clocks.count;
  if (takesClocks || conversion("in", common.unit)) common.count += survey.primes;
  common.settlesBare = !common.converted && !survey.hasDurations();
  return common;
}

void warnOfConversion(const ColumnReading& plan, const CommonUnit& common, RawTable& table) {
  if (!common.converted || (plan.wanted == nullptr && common.unit == "s")) return;
  warnAt(table, "convertedUnits", plan, common.converted, cat("and the cells like it are converted to ", common.unit));
}

/// 5:30 has minutes and seconds, unless the header or the model's own file says otherwise.
void settleClocks(ColumnReading& plan, RawTable& table) {
  const Clocks& clocks = plan.survey.clocks;
  if (clocks.count == 0) return;
  const auto saved = plan.wanted != nullptr ? plan.wanted->format.notation : std::nullopt;
  const bool hasHours =
      saved == Notation::hoursMinutes || (saved != Notation::minutesSeconds && plan.timeHeading == TimeHeading::hours);
  if (clocks.twoParts < clocks.count && (!hasHours || clocks.twoParts == 0)) {
    plan.format.notation = Notation::hoursMinutesSeconds;
  } else {
    plan.format.notation = hasHours ? Notation::hoursMinutes : Notation::minutesSeconds;
    if (plan.wanted != nullptr || hasHours || clocks.fractions > 0 ||
        std::ranges::contains(wordsOf(plan.name()), "pace"))
      return;
    warnOf(table, "minutesAndSeconds", plan,
           " is read as minutes and seconds; if it has hours and minutes, head it \"duration (h:mm)\"");
  }
}

Result<> settleOwnUnit(ColumnReading& plan, RawTable& table) {
  const Survey& survey = plan.survey;
  if (plan.column->declared == Declared::duration) {
    plan.bare = {kDayMs / 1000};
    plan.format.notation = Notation::days;
    plan.format.unit = plan.unit = "s";
    return {};
  }
  const CommonUnit common = commonUnitOf(plan);
  // A few cells with a unit among many without may have it because theirs is another.
  if (survey.isDominatedBy(survey.numbers.count) || common.unit.empty()) {
    plan.unit = data::unitInName(plan.name()).unit;
    if (!survey.currency.empty()) plan.format.unit = survey.currency;
    warnOfConversion(plan, countedIn(survey, plan.unit), table);
    return {};
  }
  if (survey.bare && common.converted && !common.settlesBare && common.unit != "s") {
    return fail("invalidFile", placeOf(plan, survey.bare, table),
                " has no unit, and other cells have several, such as ", quote(withoutMark(common.converted.cell)),
                "; add its unit, or name one in the header");
  }
  plan.format.unit = plan.unit = common.unit;
  warnOfConversion(plan, common, table);
  return {};
}

/// For a column that the model has under another unit's name, or under none.
Result<> convertHeader(ColumnReading& plan, const std::string& own, RawTable& table) {
  const Survey& survey = plan.survey;
  const auto percent = plan.wanted->format.conventions.percent;
  const std::string column = cat("column ", quote(plan.column->name));
  if (own.empty()) {
    if (survey.amounts || survey.clocks.count > 0 || survey.percents || !survey.currency.empty() || !survey.numbers) {
      return {};
    }
    return fail("invalidData", column, " names no unit, and the model has ", quote(plan.name()),
                "; add the unit to its name");
  }
  auto step = conversion(own, percent ? "%" : plan.unit);
  if (step && percent == data::Percent::divide) step->factor /= 100;
  if (!step || (own.contains('/') && survey.clocks.count > 0 && !step->isIdentity())) {
    return fail("invalidData", column, " is in ", own, ", and the model has ", quote(plan.name()),
                plan.unit.empty() ? " with no unit" : cat(" in ", plan.unit), "; convert it, and give it that name");
  }
  plan.bare = *step;
  if (step->isIdentity()) return {};
  warnOf(table, "convertedUnits", plan, cat(" is converted from ", quote(plan.column->name)));
  return {};
}

Result<> settleWantedUnit(ColumnReading& plan, RawTable& table) {
  const Survey& survey = plan.survey;
  const data::ColumnFormat& saved = plan.wanted->format;
  const std::string named = data::unitInName(plan.name()).unit;
  const std::string own = data::unitInName(plan.column->name).unit;
  plan.format.unit = saved.unit;
  plan.unit = saved.unit.value_or(named);
  const bool isRenamed = data::foldName(plan.column->name) != data::foldName(plan.name());
  // mW and MW differ in nothing but case.
  const auto respelled = conversion(own, named);
  if (isRenamed || (respelled && !respelled->isIdentity())) HG_TRY(convertHeader(plan, own, table));
  if (plan.column->declared == Declared::duration && saved.unit)
    plan.bare = conversion("d", plan.unit).value_or(plan.bare);

  const auto refuse = [&](const Evidence& evidence, std::string_view unit) {
    return fail("invalidData", placeOf(plan, evidence, table), " is in ", unit, ", and the model has this column ",
                plan.unit.empty() ? "with no unit" : cat("in ", plan.unit), "; write it as it was in training");
  };
  if (!survey.currency.empty() && !data::currencyOf(plan.unit).empty()) {
    if (!conversion(survey.currency, plan.unit)) return refuse(survey.firstMoney, survey.currency);
  }
  const CommonUnit converted = countedIn(survey, plan.unit);
  const CommonUnit common = commonUnitOf(plan);
  if (2 * common.count > survey.present() && converted.count == 0) {
    // A column that was declared, and not learned, has no unit to go by. No count of its rows may choose one.
    if (plan.unit.empty() && (saved.declared || (!saved.range && saved.strays && !saved.figuresOnly))) {
      if (!common.converted || common.unit == "s") return settleOwnUnit(plan, table);
      return fail("invalidData", placeOf(plan, common.converted, table), " is not in ", common.unit,
                  " as other cells are, and a declared range has one unit; write every cell in that unit");
    }
    const bool isSlip = saved.strays && (plan.unit.empty() || !data::isUnit(common.unit));
    if (!isSlip) return refuse(survey.amounts ? survey.amounts : survey.dates, common.unit);
  }
  warnOfConversion(plan, converted, table);
  return {};
}

}  // namespace

CommonUnit commonUnitOf(const ColumnReading& plan) {
  std::string unit = leadingUnit(plan);
  const std::string named = unit.empty() ? "" : data::unitInName(plan.column->name).unit;
  const bool isNamed = !named.empty() && !plan.survey.hasDurations() && conversionOfCell(unit, named);
  CommonUnit common = countedIn(plan.survey, isNamed ? named : unit);
  common.settlesBare |= isNamed;
  return common;
}

std::optional<data::Conversion> conversionOfCell(std::string_view from, std::string_view to) {
  if (from.empty()) return data::Conversion{};
  return conversion(from == "m" && isTime(to) ? "min" : from, to);
}

Result<> settleUnit(ColumnReading& plan, RawTable& table) {
  const Survey& survey = plan.survey;
  const bool isPlain = !survey.amounts && survey.clocks.count == 0 && !survey.firstMoney && !survey.percents;
  if (isPlain && plan.column->declared == Declared::none && plan.column->name == plan.name()) {
    if (plan.wanted != nullptr) plan.format.unit = plan.wanted->format.unit;
    return {};
  }
  if (survey.otherCurrency) {
    warnAt(table, "mixedCurrencies", plan, survey.otherCurrency,
           cat("is not in ", survey.currency, " as earlier rows are; nothing was converted"));
  }
  HG_TRY(plan.wanted != nullptr ? settleWantedUnit(plan, table) : settleOwnUnit(plan, table));
  if (isTime(plan.unit.substr(0, plan.unit.find('/')))) settleClocks(plan, table);
  return {};
}

}  // namespace hg::sheet
