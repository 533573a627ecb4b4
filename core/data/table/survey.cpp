#include "data/table/survey.h"

#include <algorithm>
#include <cmath>

#include "data/pipeline/units.h"
#include "data/table/dates.h"
#include "data/table/numbers.h"

namespace hg::sheet {
namespace {

bool isCode(std::string_view cell) {
  return (cell.size() > 15 || (cell.size() > 3 && cell.front() == '0')) && std::ranges::all_of(cell, isDigit);
}

/// Whether the decimal mark can matter. A full-width one can, too.
bool hasMark(std::string_view cell) {
  return std::ranges::any_of(cell, [](char c) { return c == '.' || c == ',' || c == '\xef'; });
}

}  // namespace

bool Survey::isDominatedBy(int count) const {
  const int rest = present() - count;
  if (rest > 1 && distinct.size() <= kFewValues) return false;
  return count > 0 && (10 * int64_t{rest} <= present() || (rest == 1 && count >= 3));
}

void Survey::addValue(int row, std::string_view cell, double value) {
  if (numbers.count == 0) {
    least = most = value;
    isCounter = value == 0 || value == 1;
  } else if (value != most + 1) {
    isCounter = false;
  }
  if (value < least) least = value;
  if (value > most) most = value;
  if (isWhole && value != std::floor(value)) isWhole = false;
  packed.add(value);
  numbers.add(row, cell);
}

void Survey::addOpen(int row, std::string_view cell, double value) {
  const double size = std::abs(value);
  if (!decimal.either || size < leastOpen) leastOpen = size;
  if (size > mostOpen) mostOpen = size;
  decimal.either.add(row, cell);
}

[[gnu::always_inline]] inline bool Survey::addPoint(int row, std::string_view cell, size_t size, double value) {
  const char* point = cell.data();
  const char* const end = point + size;
  while (point != end && *point != '.') ++point;
  if (point == end) return false;
  // 1.234 could be a thousand and more.
  const char* digits = cell.data() + (isDigit(cell.front()) || cell.front() == '.' ? 0 : 1);
  const bool mayGroup = end - point == 4 && point > digits && point - digits <= 3 && *digits != '0';
  mayGroup ? addOpen(row, cell, value) : decimal.first.add(row, cell);
  return true;
}

std::optional<double> Survey::inFirstUnit(std::string_view cell) const {
  if (firstEnding_.empty() || !cell.ends_with(firstEnding_)) return {};
  return parsePlain(cell.substr(0, cell.size() - firstEnding_.size()));
}

void Survey::addVote(int row, std::string_view cell, std::optional<double> point, std::optional<double> comma) {
  if (!comma) decimal.first.add(row, cell);
  if (!point) decimal.second.add(row, cell);
  if (point && comma && *point != *comma) addOpen(row, cell, std::min(std::abs(*point), std::abs(*comma)));
}

bool Survey::addWritten(int row, std::string_view cell) {
  const auto point = parseNumber(cell, '.');
  const auto comma = hasMark(cell) ? parseNumber(cell, ',') : point;
  if (!point && !comma) return false;
  const Number& number = point ? *point : *comma;
  if (std::ranges::contains(sentinels, number.value)) return true;
  const auto valueOf = [](const Number& read) { return read.value; };
  addVote(row, cell, point.transform(valueOf), comma.transform(valueOf));
  if (number.isPercent) percents.add(row, cell);
  if (!number.isPercent && number.value != 0) bare.add(row, cell);
  hasZero |= number.value == 0 && std::ranges::any_of(cell, isDigit);
  credits += number.ledger == Ledger::credit ? 1 : 0;
  debits += number.ledger == Ledger::debit ? 1 : 0;
  brackets += number.ledger == Ledger::brackets ? 1 : 0;
  if (!number.currency.empty()) {
    if (!firstMoney) currency = number.currency;
    firstMoney.add(row, cell);
    if (!otherCurrency && !data::conversion(number.currency, currency)) otherCurrency.add(row, cell);
  }
  addValue(row, cell, number.value);
  return true;
}

bool Survey::addDate(int row, std::string_view cell) {
  const Date date = parseDate(cell);
  if (!date.isValid()) return false;
  if (!date.monthFirst) {
    order.first.add(row, cell);
  } else if (!date.dayFirst) {
    order.second.add(row, cell);
  } else if (*date.dayFirst != *date.monthFirst) {
    order.either.add(row, cell);
  }
  if (date.hasShortYear) {
    years.shortOnes.set(date.year);
    shortYears.add(row, cell);
  } else if (date.year > 0) {
    years.addFull(date.year);
  }
  if (date.offset) {
    hasSeveralOffsets |= hasOffsets && *date.offset != lastOffset_;
    hasOffsets = true;
    lastOffset_ = *date.offset;
  }
  if (date.form == Date::Form::dayAndTime) ++datesWithTime;
  if (date.form >= Date::Form::monthThenNumber) shortMonths.add(date);
  if (date.form == Date::Form::time) {
    ++timesOfDay;
    if (!isDigit(cell.back()) && !cell.contains(':')) ++hoursAlone;
    const bool isBare = !date.offset && isDigit(cell.front()) && isDigit(cell.back());
    if (isBare) clocks.addTime(date.dayFirst.value_or(0) / 1000, std::ranges::count(cell, ':') == 1);
  }
  if (date.hasShortYear && parseDottedTime(cell)) ++dottedTimes;
  dates.add(row, cell);
  return true;
}

int Survey::addUnit(int row, std::string_view cell, const std::string& unit) {
  auto tally = std::ranges::find(units, unit, &UnitTally::unit);
  if (tally == units.end()) {
    if (units.size() == kFewValues) return -1;
    tally = units.insert(tally, {unit});
  }
  tally->cells.add(row, cell);
  return static_cast<int>(tally - units.begin());
}

void Survey::addWord(int row, std::string_view cell) {
  words.add(row, cell);
  if (parseDottedTime(cell)) {
    ++dottedTimes;
    return;
  }
  KnownWord known{cell};
  const auto point = parseAmount(cell, '.');
  const auto comma = hasMark(cell) ? parseAmount(cell, ',') : point;
  if (point || comma) {
    const Amount& amount = point ? *point : *comma;
    if (amount.isClock()) return clocks.addImpossible(amount);
    const auto valueOf = [](const Amount& read) { return read.value; };
    addVote(row, cell, point.transform(valueOf), comma.transform(valueOf));
    amounts.add(row, cell);
    if (amount.form == Amount::Form::primes) {
      ++primes;
      mayBeInches &= amount.value - (60 * std::floor(amount.value / 60)) < 12;
      return;
    }
    spans += amount.form == Amount::Form::span ? 1 : 0;
    known.unit = addUnit(row, cell, amount.unit);
    const size_t end = std::min(cell.find_first_not_of("0123456789.-"), cell.size());
    const bool isSimple =
        !amount.unit.empty() && trim(cell.substr(end)) == amount.unit && parsePlain(cell.substr(0, end));
    if (known.unit == 0 && isSimple) firstEnding_ = cell.substr(end);
  }
  if (knownWords_.size() < kFewValues) knownWords_.push_back(known);
}

void Survey::add(std::string_view cell, const MissingRules& rules) {
  const int row = rows++;
  if (cell.empty()) return;
  const bool isStored = cell.front() == kStoredNumber;
  const auto plain = parsePlain(isStored ? cell.substr(1) : cell);
  for (size_t i = 0; !plain && i < knownWords_.size(); ++i) {
    const auto& [word, unit] = knownWords_[i];
    if (!isSame(word, cell)) continue;
    if (unit >= 0) units[unit].cells.add(row, cell);
    if (unit >= 0) amounts.add(row, cell);
    return words.add(row, cell);
  }
  if (!plain && isDash(cell)) return dashes.add(row, cell);
  if ((!plain || !rules.missing.empty()) && rules.judge(cell) != Missing::no) return;
  if (plain && !sentinels.empty() && std::ranges::contains(sentinels, *plain)) return;
  if (distinct.size() <= kFewValues && !std::ranges::contains(distinct, cell)) distinct.push_back(cell);

  if (!plain) {
    if (const auto value = inFirstUnit(cell)) {
      addPoint(row, cell, cell.size() - firstEnding_.size(), *value);
      for (Evidence* tally : {&units.front().cells, &amounts, &words}) tally->add(row, cell);
      return;
    }
    // Whichever has worked so far goes first. No cell is both.
    const bool isRead =
        dates ? addDate(row, cell) || addWritten(row, cell) : addWritten(row, cell) || addDate(row, cell);
    if (!isRead) addWord(row, cell);
    return;
  }
  if (!isStored) {
    if (!addPoint(row, cell, cell.size(), *plain) && isCode(cell)) codes.add(row, cell);
    if (*plain != 0) bare.add(row, cell);
  }
  hasZero |= *plain == 0;
  addValue(row, cell, *plain);
}

}  // namespace hg::sheet
