#include "data/table/convert.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "base/shape.h"
#include "data/table/amounts.h"
#include "data/table/dates.h"
#include "data/table/measures.h"
#include "data/table/numbers.h"
#include "data/table/sentinels.h"

namespace hg::sheet {
namespace {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

std::vector<double> numbersAmong(const std::vector<std::string>& spellings) {
  std::vector<double> numbers;
  for (const std::string& spelling : spellings) {
    if (const auto number = parsePlain(spelling)) numbers.push_back(*number);
  }
  return numbers;
}

bool isMoney(const ColumnReading& plan) {
  const Survey& survey = plan.survey;
  if (!survey.currency.empty() || survey.credits + survey.debits + survey.brackets > 0) return true;
  const auto namesMoney = [](const std::string& word) {
    return isAmong(word, "price|cost|fee|amount|balance|profit|payoff|net|change|betrag|preis|montant|prix|金额|价格");
  };
  return std::ranges::any_of(wordsOf(plan.name()), namesMoney);
}

}  // namespace

/// A sentinel is the same in any unit.
double ValueConverter::bare(double value) const {
  if (plan_->bare.isIdentity() || std::ranges::contains(plan_->survey.sentinels, value)) return value;
  return plan_->bare(value);
}

std::optional<double> ValueConverter::inColumnUnit(double value, const std::string& unit) {
  constexpr size_t kMostSteps = 16;
  auto known = std::ranges::find(steps_, unit, &Step::unit);
  if (known == steps_.end()) {
    if (steps_.size() == kMostSteps) steps_.pop_back();
    known = steps_.insert(steps_.end(), {unit, conversionOfCell(unit, plan_->unit)});
  }
  return known->conversion.transform([&](const data::Conversion& step) { return step(value); });
}

std::optional<double> ValueConverter::amount(std::string_view cell, char decimal) {
  auto read = parseAmount(cell, decimal);
  if (!read) return {};
  if (read->unit.empty()) return bare(read->value);
  const bool hasPrimes = read->form == Amount::Form::primes;
  if (read->form == Amount::Form::twoParts && plan_->format.notation == Notation::hoursMinutes) read->value *= 60;
  // Among paces, a clock alone is one too.
  const size_t slash = plan_->unit.find('/');
  if ((read->isClock() || hasPrimes) && slash != std::string::npos) read->unit += plan_->unit.substr(slash);
  const auto value = inColumnUnit(read->value, read->unit);
  if (value || !hasPrimes) return value;
  const double feet = std::floor(read->value / 60);
  return inColumnUnit((12 * feet) + (read->value - (60 * feet)), "in");
}

std::optional<double> ValueConverter::number(std::string_view cell) {
  const data::Conventions& conventions = plan_->format.conventions;
  const bool isFiguresOnly = plan_->wanted != nullptr && plan_->wanted->format.figuresOnly;
  const bool prefersComma = conventions.decimal == data::DecimalMark::comma;
  if (!prefersComma) {
    if (const auto plain = parsePlain(cell)) return bare(*plain);
    const auto value = isFiguresOnly ? std::nullopt : plan_->survey.inFirstUnit(cell);
    if (value) return inColumnUnit(*value, plan_->survey.units[0].unit);
  }
  const bool divide = conventions.percent != data::Percent::ignore;
  const std::array marks = {prefersComma ? ',' : '.', prefersComma ? '.' : ','};
  for (const char mark : marks) {
    const auto read = parseNumber(cell, mark, divide);
    if (!read) continue;
    const bool isMarked = read->ledger == Ledger::credit || read->ledger == Ledger::debit;
    if (isFiguresOnly && (isMarked || std::ranges::none_of(cell, isDigit))) return {};
    if (read->isPercent) return read->value;
    return bare(read->ledger == Ledger::credit && plan_->format.negativeCredits ? -read->value : read->value);
  }
  if (const auto plain = parsePlain(cell)) return bare(*plain);
  if (isDash(cell) && plan_->rules.judge(cell) == Missing::no) return 0;
  if (isFiguresOnly) return {};
  const auto value = amount(cell, marks[0]);
  return value ? value : amount(cell, marks[1]);
}

std::optional<double> ValueConverter::date(std::string_view cell) {
  const data::ColumnFormat& format = plan_->format;
  if (const auto time = format.timeOfDay ? parseDottedTime(cell) : std::nullopt) return time;
  const double shift = plan_->assumedOffset * kMinuteMs;
  const Date read = plan_->survey.dates ? parseDate(cell, plan_->firstYear) : Date{};
  if (!read.isValid()) {
    const auto written = number(cell);
    if (!written) return {};
    // A spreadsheet keeps a time of day as a fraction, and no other number is one.
    if (plan_->wanted != nullptr && plan_->wanted->format.timeOfDay) {
      return *written >= 0 && *written <= 1 ? std::optional(std::rint(*written * kDayMs)) : std::nullopt;
    }
    const bool isPacked = format.notation && std::ranges::contains(kPackings, *format.notation);
    const bool isUnix = *written >= 1e8 && (!isPacked || isUnixTime(*format.notation));
    const auto time = isPacked && !isUnix ? unpackDate(*written, *format.notation) : dateOfNumber(*written);
    if (time && isUnix && offsets_.empty() && !plan_->survey.hasOffsets) offsets_.push_back({*time, 0});
    return time && !isUnix ? *time - shift : time;
  }
  const bool prefersMonth = format.conventions.dateOrder == data::DateOrder::monthFirst;
  const double time =
      (!read.dayFirst || (read.monthFirst && prefersMonth) ? read.monthFirst : read.dayFirst).value_or(0);
  if (read.offset && (offsets_.empty() || plan_->survey.hasSeveralOffsets)) {
    offsets_.push_back({time, static_cast<double>(*read.offset)});
  }
  return time - shift;
}

std::optional<double> ValueConverter::read(std::string_view cell) {
  return plan_->type == Type::date ? date(cell) : number(cell);
}

void ValueConverter::convert(size_t block) {
  const MissingRules& rules = plan_->rules;
  const bool hasListed = !rules.missing.empty();
  const bool isPlain = plan_->type == Type::number && !hasListed && plan_->bare.isIdentity() &&
                       plan_->format.conventions.decimal != data::DecimalMark::comma;
  if (block == 0) values_ = std::vector<double>(plan_->survey.rows);
  double* const values = values_.data();
  plan_->column->cells.forEachIn(block, [&](std::string_view cell) {
    std::optional<double> value = isPlain ? parsePlain(cell) : std::nullopt;
    if (!value && !cell.empty() && !(hasListed && rules.judge(cell) == Missing::yes)) {
      value = read(cell);
      if (value && !std::isfinite(*value)) value.reset();
      if (!value && rules.judge(cell) == Missing::no) strays_.add(row_, cell);
    }
    missing_ += value ? 0 : 1;
    values[row_++] = value ? *value : kMissing;
  });
}

void ValueConverter::finishOffsets(data::ColumnFormat& format) {
  // Two centuries of daylight saving. Past that the rows come from many zones, and no one clock is the file's.
  constexpr size_t kMostChanges = 400;
  if (plan_->assumedOffset != 0) format.offset = plan_->assumedOffset;
  if (offsets_.empty()) return;
  std::ranges::make_heap(offsets_);
  std::ranges::sort_heap(offsets_);
  format.offset = static_cast<int>(offsets_.back()[1]);
  offsets_.erase(std::ranges::unique(offsets_, {}, [](const auto& change) { return change[1]; }).begin(),
                 offsets_.end());
  if (offsets_.size() > 1 && offsets_.size() <= kMostChanges) format.offsets = std::move(offsets_);
}

std::vector<std::string> ValueConverter::fewSpellings() {
  constexpr int kLeastRepeats = 2;
  const Survey& survey = plan_->survey;
  if (survey.distinct.size() > Survey::kFewValues || survey.present() < kLeastRepeats * sizeOf(survey.distinct)) {
    return {};
  }
  std::map<double, std::string_view> byTime;
  for (const std::string_view cell : survey.distinct) {
    if (const auto time = date(cell)) byTime.emplace(*time, withoutMark(cell));
  }
  std::vector<std::string> spellings;
  for (const auto& [time, cell] : byTime) spellings.emplace_back(cell);
  return spellings;
}

void ValueConverter::finishNumbers(TypedColumn& column, RawTable& table) const {
  const Extremes extremes(column.values);
  const std::vector<double> sentinels =
      plan_->wanted != nullptr ? plan_->survey.sentinels
                               : findSentinels(extremes, {isMoney(*plan_), numbersAmong(plan_->rules.notMissing)});
  if (!sentinels.empty()) column.format.sentinels = sentinels;
  for (const double sentinel : sentinels) {
    SentinelCells cells{sentinel};
    for (int row = 0; row < sizeOf(column.values); ++row) {
      if (column.values[row] != sentinel) continue;
      column.values[row] = kMissing;
      cells.rows.push_back(row);
    }
    if (cells.rows.empty()) continue;
    const int count = sizeOf(cells.rows);
    column.missing += count;
    const int first = table.rowNumbers[cells.rows.front()];
    warnOf(table, "sentinelCells", *plan_,
           cat(": ", sentinel, " (", count, count == 1 ? " cell, in row " : " cells, from row ", first,
               ") is taken as missing, since it ",
               plan_->wanted != nullptr ? "was in training" : "looks like a code and lies far from the other values",
               "; if it is a real value, list it in the option notMissing"));
    table.warnings.back().row = first;
    column.sentinels.push_back(std::move(cells));
  }
  column.format.range = usualRange(column.sentinels.empty() ? extremes : Extremes(column.values));
}

Result<TypedColumn> ValueConverter::finish(RawTable& table) {
  const bool isDate = plan_->type == Type::date;
  TypedColumn column{{plan_->name(), isDate ? Type::date : Type::number, plan_->format}};
  column.values = std::move(values_);
  column.missing = missing_;
  if (strays_) {
    const bool hasUnit = !isDate && plan_->format.unit && parseAmount(strays_.cell, '.');
    const std::string problem =
        isDate ? "is not a date" : cat("is not a number", hasUnit ? cat(" in ", plan_->unit) : "");
    if (plan_->wanted != nullptr && !plan_->wanted->format.strays.value_or(false)) {
      return fail("invalidData", placeOf(*plan_, strays_, table), " ", problem,
                  ", as the model expects; correct it, or list it in the option missing");
    }
    const std::string others = strays_.count > 1 ? cat(", like ", strays_.count - 1, " more") : "";
    const char* cure = plan_->wanted != nullptr ? "" : "; the option types can make the column a category";
    warnAt(table, "strayCells", *plan_, strays_, cat(problem, ", and is read as missing", others, cure));
    column.format.strays = true;
  }
  if (isDate) {
    finishOffsets(column.format);
    if (plan_->wanted == nullptr) column.spellings = fewSpellings();
  } else {
    finishNumbers(column, table);
  }
  return column;
}

}  // namespace hg::sheet
