#include "data/table/amounts.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "data/pipeline/names.h"
#include "data/pipeline/units.h"
#include "data/table/cells.h"
#include "data/table/numbers.h"

namespace hg::sheet {
namespace {

using Form = Amount::Form;

constexpr size_t kLongestAmount = 60;
constexpr size_t kLongestUnit = 16;
constexpr std::string_view kDigits = "0123456789";

/// These stand straight after the digits. After a space, K and M are units.
constexpr std::array<std::pair<std::string_view, double>, 5> kMultiples = {
    {{"k", 1e3}, {"万|萬", 1e4}, {"M", 1e6}, {"亿|億", 1e8}, {"B|bn", 1e9}}};

std::string_view takeWhile(std::string_view& text, std::string_view among) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(among));
  text.remove_prefix(taken.size());
  return taken;
}

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Digits, and a fraction after either mark.
std::optional<double> takeDecimal(std::string_view& text) {
  std::string digits(takeWhile(text, "0123456789.,"));
  std::ranges::replace(digits, ',', '.');
  return parsePlain(digits);
}

/// The minutes or seconds of a clock: two digits, below 60.
std::optional<double> takeSixtieths(std::string_view& text) {
  if (std::min(text.find_first_not_of(kDigits), text.size()) != 2) return {};
  const auto value = takeDecimal(text);
  return value < 60 ? value : std::nullopt;
}

/// What may follow a duration: "/km" or "min/mi" for a pace, or the unit of a clock's first part.
std::optional<Amount> withEnding(Amount clock, std::string_view ending) {
  ending = trim(ending);
  if (ending.empty()) return clock;
  const size_t slash = std::min(ending.find('/'), ending.size());
  const std::string_view first = trim(ending.substr(0, slash));
  if (isAmong(first, "h|hr|hrs|hours|std")) {
    if (clock.form == Form::twoParts) clock.value *= 60;
  } else if (!isAmong(first, "|min|mins|m")) {
    return {};
  }
  if (slash < ending.size()) {
    const std::string_view distance = trim(ending.substr(slash + 1));
    if (distance.empty() || distance.size() > kLongestUnit || distance.contains('/')) return {};
    clock.unit = cat("s/", distance);
  }
  clock.form = Form::span;
  return clock;
}

std::optional<Amount> readClock(std::string_view text) {
  const auto first = parsePlain(takeWhile(text, kDigits));
  const bool hasPrime = take(text, "'") || take(text, "\u2032") || take(text, "\u2019");
  if (!first || (!hasPrime && !take(text, ":"))) return {};
  if (hasPrime) {
    text = trim(text);
    const auto second = takeDecimal(text);
    if (!second || *second >= 60) return {};
    for (const std::string_view mark : {"\"", "''", "\u2033", "\u201d"}) take(text, mark);
    return withEnding({(*first * 60) + *second, "s", Form::primes}, text);
  }
  const auto second = takeSixtieths(text);
  if (!second) return {};
  if (!take(text, ":")) return withEnding({(*first * 60) + *second, "s", Form::twoParts}, text);
  const auto third = takeSixtieths(text);
  if (!third) return {};
  return withEnding({(*first * 3600) + (*second * 60) + *third, "s", Form::threeParts}, text);
}

/// ISO 8601, as in P1DT2H30M. Years and months have no fixed length, so they are not read.
std::optional<Amount> readIsoDuration(std::string_view text) {
  if (!take(text, "P") || text.size() < 2) return {};
  constexpr std::array<double, 5> kSeconds = {604'800, 86'400, 3600, 60, 1};
  double seconds = 0;
  for (bool isTime = false; !text.empty(); text.remove_prefix(1)) {
    isTime |= take(text, "T");
    const auto count = takeDecimal(text);
    const size_t part = text.empty() ? std::string_view::npos : std::string_view("WDHMS").find(text.front());
    if (!count || part == std::string_view::npos || (part > 1) != isTime) return {};
    seconds += *count * kSeconds[part];
  }
  return Amount{seconds, "s", Form::span};
}

/// Several amounts that add up, each in a smaller unit than the one before.
std::optional<Amount> readSum(std::string_view text) {
  std::optional<Amount> sum;
  int parts = 0;
  for (; !text.empty(); ++parts) {
    std::optional<Amount> part = sum ? readClock(text) : std::nullopt;
    if (part) {
      if (part->form != Form::threeParts) return {};
      text = {};
    } else {
      const auto value = takeDecimal(text);
      std::string_view unit = text.substr(0, text.find_first_of(kDigits));
      text.remove_prefix(unit.size());
      unit = trim(unit.substr(0, unit.find_first_of(",.")));
      if (!value) return {};
      // The m of "1h 23m" and of "5m 30s" is a minute, and so is what ends "1h30".
      const bool followsHours = sum && isAmong(sum->unit, "h|hr|hrs");
      const bool isMinute = unit == "m" && (sum ? data::conversion(sum->unit, "s").has_value() : !text.ends_with('m'));
      part = Amount{*value, std::string(isMinute || (unit.empty() && followsHours) ? "min" : unit)};
    }
    if (sum) {
      const auto step = data::conversion(sum->unit, part->unit);
      if (!step || step->factor <= 1) return {};
      part->value += (*step)(sum->value);
    }
    sum = std::move(part);
  }
  if (!sum || parts < 2) return {};
  const auto inSeconds = data::conversion(sum->unit, "s");
  return inSeconds ? Amount{(*inSeconds)(sum->value), "s", Form::span} : sum;
}

/// An unknown unit is one word, which may end in a power.
bool mayBeUnit(std::string_view unit) {
  if (unit.empty() || unit.size() > kLongestUnit) return false;
  if (unit.contains(' ')) return data::isUnit(unit);
  if (unit.substr(0, unit.size() - 1).find_first_of("0123456789,;:()+*=<>_") != std::string_view::npos) return false;
  const auto isSign = [](char c) { return static_cast<uint8_t>(c) >= 0x80 || c == '\'' || c == '"' || isLetter(c); };
  return (isSign(unit.front()) || unit.front() == '/') &&
         (isSign(unit.back()) || unit.back() == '2' || unit.back() == '3');
}

std::optional<Amount> readMeasure(std::string_view cell, char decimal) {
  // The number ends at its last digit before anything that a number cannot hold.
  size_t end = cell.find_first_of(kDigits);
  for (size_t at = end; at < cell.size();) {
    const bool isExponent = cell[at] == 'e' && cell.find_first_of("0123456789+-", at) == at + 1;
    const bool isInside = isExponent || std::string_view("0123456789.,'+-").contains(cell[at]);
    const size_t size = isInside ? 1 : leadingSpace(cell.substr(at));
    if (size == 0) break;
    if (isDigit(cell[at])) end = at + 1;
    at += size;
  }
  const auto number = parseNumber(cell.substr(0, end), decimal);
  if (!number) return {};
  std::string_view unit = cell.substr(end);
  for (const auto& [spellings, multiple] : kMultiples) {
    // A small m is a metre, unless it follows money.
    if (!isAmong(unit, spellings) || (unit == "m" && number->currency.empty())) continue;
    return Amount{data::Conversion{multiple}(number->value)};
  }
  if (unit.ends_with('.')) unit.remove_suffix(1);
  unit = trim(unit);
  if (!mayBeUnit(unit) || (!number->currency.empty() && !unit.starts_with('/'))) return {};
  return Amount{number->value, cat(number->currency, unit)};
}

}  // namespace

std::optional<Amount> parseAmount(std::string_view cell, char decimal) {
  if (cell.size() > kLongestAmount || !std::ranges::any_of(cell, isDigit)) return {};
  if (cell.front() == kStoredNumber) return parseAmount(cell.substr(1), '.');
  if (hasFullWidth(cell)) return parseAmount(data::halfWidth(cell), decimal);
  std::string_view digits = cell;
  const bool isNegative = take(digits, "-") || take(digits, "\u2212");
  std::optional<Amount> amount = readClock(digits);
  if (!amount) amount = readIsoDuration(digits);
  if (amount) {
    if (isNegative) amount->value = -amount->value;
    return amount;
  }
  amount = readMeasure(cell, decimal);
  return amount || isNegative ? amount : readSum(cell);
}

}  // namespace hg::sheet
