#include "data/table/respell.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/shape.h"
#include "data/pipeline/names.h"
#include "data/table/convert.h"
#include "data/table/dates.h"

namespace hg::sheet {
namespace {

std::string padded(double number, size_t width = 2) {
  const std::string digits = cat(number);
  return std::string(width - std::min(width, cat(std::floor(number)).size()), '0') + digits;
}

/// Seconds as h:mm:ss, or with `isShort` as m:ss.
std::string clockText(double seconds, bool isShort) {
  const double size = std::abs(seconds);
  const double minutes = std::floor(size / 60);
  const double hours = std::floor(minutes / 60);
  const std::string last = padded(std::round((size - (60 * minutes)) * 1e6) / 1e6);
  return cat(seconds < 0 ? "-" : "", isShort ? cat(minutes) : cat(hours, ":", padded(minutes - (60 * hours))), ":",
             last);
}

std::string clockText(double seconds, std::optional<Notation> notation) {
  if (notation == Notation::hoursMinutes) return clockText(seconds / 60, true);
  return clockText(seconds, notation == Notation::minutesSeconds);
}

std::string dateText(double time, const data::ColumnFormat& format) {
  constexpr std::string_view kMonths = "JanFebMarAprMayJunJulAugSepOctNovDec";
  const int offset = format.offsetAt(time);
  const double local = time + (offset * kMinuteMs);
  if (format.timeOfDay) return clockText(local / 1000, format.notation);
  if (format.notation && std::ranges::contains(kPackings, *format.notation)) {
    return cat(kStoredNumber, packDate(isUnixTime(*format.notation) ? time : local, *format.notation));
  }
  const auto [year, month, day, milliseconds] = calendarTimeOf(local);
  std::string text = format.shortYears
                         ? cat(day, " ", kMonths.substr(3 * (month - size_t{1}), 3), " ", padded(year % 100))
                         : cat(padded(year, 4), "-", padded(month), "-", padded(day));
  if (milliseconds != 0 || format.offset) text += cat(" ", clockText(milliseconds / 1000, false));
  if (format.offset) text += cat(offset < 0 ? "" : "+", clockText(offset, true));
  return text;
}

std::string numberText(double value, const data::ColumnFormat& format, const ColumnReading& plan) {
  // A column has its dashes as zeros only if no cell has a 0.
  if (value == 0 && format.notMissing && !format.notMissing->empty()) return format.notMissing->front();
  if (format.notation == Notation::days) {
    if (!plan.wanted->format.unit) return cat(kStoredNumber, value / (kDayMs / 1000));
  } else if (format.notation && format.unit == "s") {
    return clockText(value, format.notation);
  }
  const std::string stored = cat(kStoredNumber, value);
  if (format.conventions.percent == data::Percent::divide) {
    return cat(stored.contains('e') ? cat(kStoredNumber, 100 * value) : cat(stored, "e2"), "%");
  }
  // The user has said that 12% is 12, which a model with no percent signs takes as it is.
  if (format.conventions.percent && plan.wanted->format.conventions.percent) return cat(stored, "%");
  return format.unit ? cat(stored, " ", *format.unit) : stored;
}

/// The model's levels by the values that they would have had in the column, as "1,5" and "10 mg" have.
std::map<double, std::string_view> levelsByValue(const TypedColumn& column, const ColumnReading& plan) {
  std::map<double, std::string_view> levels;
  if (!plan.wanted->levels) return levels;
  ColumnReading own{.type = column.type, .format = column.format, .unit = column.format.unit.value_or("")};
  own.firstYear = column.format.years.span.value_or(std::array{2000, 2000}).front();
  ValueConverter converter(own);
  for (const std::string& level : *plan.wanted->levels) {
    own.survey.add(level, {});
    if (const auto value = converter.read(level)) levels.emplace(*value, level);
  }
  return levels;
}

Cells respellCodes(const TypedColumn& column) {
  std::vector<std::string_view> levels;
  for (std::string_view rest(reinterpret_cast<const char*>(column.levels.data()), column.levels.size());
       !rest.empty();) {
    const std::string_view level = rest.substr(0, rest.find('\0'));
    levels.push_back(trim(level));
    rest.remove_prefix(std::min(rest.size(), level.size() + 1));
  }
  Cells cells;
  for (const int32_t code : column.codes) cells.add(code >= 0 && code < sizeOf(levels) ? levels[code] : "");
  return cells;
}

}  // namespace

bool isAsWanted(const ColumnOutline& column, const ColumnReading& plan) {
  const data::ColumnFormat& own = column.format;
  const data::ColumnFormat& saved = plan.wanted->format;
  if (column.type != plan.type || column.type == Type::category || !plan.rules.missing.empty()) return false;
  if (column.type == Type::date) return (!own.shortYears || saved.years.isOpen) && (own.offset || !saved.offset);
  return column.type != Type::number ||
         (column.name == plan.name() && own.conventions.percent == saved.conventions.percent &&
          own.unit == saved.unit && own.sentinels.value_or(std::vector<double>{}) == plan.survey.sentinels &&
          own.negativeCredits == saved.negativeCredits && own.notMissing == saved.notMissing);
}

Cells respell(const TypedColumn& column, const ColumnReading& plan) {
  if (column.isCoded()) return respellCodes(column);
  std::vector<double> sentinels(column.values.size(), std::nan(""));
  for (const auto& [value, rows] : column.sentinels) {
    for (const int32_t row : rows) {
      if (row >= 0 && row < sizeOf(sentinels)) sentinels[row] = value;
    }
  }
  const std::map<double, std::string_view> levels = levelsByValue(column, plan);
  constexpr double kFirstDate = -62'135'596'800'000;
  constexpr double kLastDate = 253'402'300'799'999;
  Cells cells;
  for (size_t row = 0; row < column.values.size(); ++row) {
    const bool isSentinel = std::isnan(column.values[row]);
    const double value = isSentinel ? sentinels[row] : column.values[row];
    if (std::isnan(value)) {
      cells.add({});
    } else if (const auto level = levels.find(value); level != levels.end()) {
      cells.add(level->second);
    } else if (isSentinel || (column.type == Type::date && (value < kFirstDate || value > kLastDate))) {
      cells.add(cat(kStoredNumber, value));
    } else {
      cells.add(column.type == Type::date ? dateText(value, column.format) : numberText(value, column.format, plan));
    }
  }
  return cells;
}

}  // namespace hg::sheet
