#include "data/table/survey.h"

#include <algorithm>
#include <cmath>

#include "data/table/dates.h"
#include "data/table/numbers.h"

namespace hg::sheet {
namespace {

bool isCode(std::string_view cell) {
  return (cell.size() > 15 || (cell.size() > 3 && cell.front() == '0')) && std::ranges::all_of(cell, isDigit);
}

}  // namespace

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
  numbers.add(row, cell);
}

bool Survey::addWritten(int row, std::string_view cell) {
  const auto point = parseNumber(cell, '.');
  const auto comma = parseNumber(cell, ',');
  if (!point && !comma) return false;
  const Number& number = point ? *point : *comma;
  if (!comma) decimal.first.add(row, cell);
  if (!point) decimal.second.add(row, cell);
  if (point && comma && point->value != comma->value) decimal.either.add(row, cell);
  if (number.isPercent) percents.add(row, cell);
  if (!number.isPercent && number.value != 0) bare.add(row, cell);
  if (currency.empty()) currency = number.currency;
  if (!number.currency.empty() && number.currency != currency) otherCurrency.add(row, cell);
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
  dates.add(row, cell);
  return true;
}

void Survey::add(std::string_view cell, const MissingRules& rules) {
  const int row = rows++;
  if (cell.empty()) return;
  const bool isStored = cell.front() == kStoredNumber;
  const auto plain = parsePlain(isStored ? cell.substr(1) : cell);
  if (!plain && std::ranges::contains(knownWords_, cell)) return words.add(row, cell);
  if ((!plain || !rules.missing.empty()) && rules.judge(cell) != Missing::no) return;
  if (distinct.size() <= kFewValues && !std::ranges::contains(distinct, cell)) distinct.push_back(cell);

  if (!plain) {
    // Whichever has worked so far goes first. No cell is both.
    const bool isRead =
        dates ? addDate(row, cell) || addWritten(row, cell) : addWritten(row, cell) || addDate(row, cell);
    if (isRead) return;
    words.add(row, cell);
    if (knownWords_.size() < kFewValues) knownWords_.push_back(cell);
    return;
  }
  if (!isStored) {
    const char* point = cell.data();
    const char* const end = point + cell.size();
    while (point != end && *point != '.') ++point;
    if (point != end) {
      // 1.234 could be a thousand and more.
      const char* digits = cell.data() + (isDigit(cell.front()) || cell.front() == '.' ? 0 : 1);
      const bool mayGroup = end - point == 4 && point > digits && point - digits <= 3 && *digits != '0';
      (mayGroup ? decimal.either : decimal.first).add(row, cell);
    } else if (isCode(cell)) {
      codes.add(row, cell);
    }
    if (*plain != 0) bare.add(row, cell);
  }
  addValue(row, cell, *plain);
}

}  // namespace hg::sheet
