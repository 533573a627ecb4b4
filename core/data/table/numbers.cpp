#include "data/table/numbers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <utility>

#include "base/text.h"
#include "data/pipeline/names.h"
#include "data/pipeline/units.h"
#include "data/table/cells.h"

namespace hg::sheet {
namespace {

constexpr int kExactPowers = 22;
constexpr std::array<double, kExactPowers + 1> kPowersOfTen = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                               1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                               1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
constexpr int kExactDigits = 15;
constexpr size_t kLongestNumber = 80;
constexpr std::string_view kMinusSign = "\u2212";
constexpr std::array<std::string_view, 3> kDashes = {"-", "\u2013", "\u2014"};

/// Veltkamp's split into two halves whose products are exact.
std::pair<double, double> halves(double value) {
  const double scaled = value * 134217729.0;
  const double high = scaled - (scaled - value);
  return {high, value - high};
}

/// digits / power, rounded once. Python and JavaScript write up to 17 digits, which is more than a double holds, and
/// strtod is far slower in wasm.
double divideLong(uint64_t digits, double power) {
  const auto high = static_cast<double>(digits & ~uint64_t{0x7ff});
  const auto low = static_cast<double>(digits & uint64_t{0x7ff});
  const double quotient = high / power;
  const auto [q1, q2] = halves(quotient);
  const auto [p1, p2] = halves(power);
  const double product = quotient * power;
  const double lost = ((q1 * p1) - product) + (q1 * p2) + (q2 * p1) + (q2 * p2);
  return quotient + (((high - product) - lost + low) / power);
}

[[gnu::always_inline]] inline double scaleDigits(uint64_t digits, int exponent) {
  const bool isExact = digits < (uint64_t{1} << 53U);
  if (exponent <= 0 && exponent >= -kExactPowers) {
    const double power = kPowersOfTen[-exponent];
    return isExact ? static_cast<double>(digits) / power : divideLong(digits, power);
  }
  if (isExact && exponent > 0 && exponent <= kExactPowers) return static_cast<double>(digits) * kPowersOfTen[exponent];
  return std::strtod(cat(std::to_string(digits), 'e', exponent).c_str(), nullptr);
}

/// Digits with at most one point, which are most cells of most files. They must be few enough to be exact.
[[gnu::always_inline]] inline bool readShort(const char* at, const char* end, double& value) {
  const char* point = nullptr;
  const char* const first = at;
  int64_t digits = 0;
  for (; at != end; ++at) {
    if (const auto digit = static_cast<unsigned>(*at - '0'); digit <= 9) {
      digits = (digits * 10) + digit;
    } else if (*at == '.' && point == nullptr) {
      point = at;
    } else {
      return false;
    }
  }
  value = static_cast<double>(digits);
  if (point != nullptr) value /= kPowersOfTen.data()[end - point - 1];
  return end - first > (point == nullptr ? 0 : 1);
}

bool takePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text = trim(text.substr(prefix.size()));
  return true;
}

bool takeSuffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text = trim(text.substr(0, text.size() - suffix.size()));
  return true;
}

/// What stands around the digits.
struct Affixes {
  int signs = 0;
  bool isNegative = false;
  Number number;

  /// False for anything but a sign, a ledger's mark, a currency and a percent sign.
  bool read(std::string_view text) {
    text = trim(text);
    if (text.empty()) return true;
    if (text.size() > 1) readLedgerMark(text);
    if (text.size() > 1 || (text[0] != '$' && text[0] != '%')) readSign(text);
    if (text.empty()) return true;
    if (number.isPercent) return false;
    if (text == "%") {
      number.isPercent = true;
      return number.currency.empty();
    }
    // A sign on one side may have its code on the other, as in $5 USD.
    const std::string_view currency = data::currencyOf(text);
    if (currency.empty() || (!number.currency.empty() && !data::conversion(currency, number.currency))) return false;
    number.currency = currency;
    return true;
  }

 private:
  void readSign(std::string_view& text) {
    const bool isBracket = takePrefix(text, "(") || takeSuffix(text, "(");
    // Japanese accounts mark a loss with a triangle.
    const bool minus = isBracket || takePrefix(text, "-") || takePrefix(text, kMinusSign) ||
                       takePrefix(text, "\u2013") || takeSuffix(text, "-") || takeSuffix(text, kMinusSign) ||
                       takePrefix(text, "\u25b3") || takePrefix(text, "\u25b2");
    if (minus || takePrefix(text, "+") || takeSuffix(text, "+")) ++signs;
    if (isBracket) number.ledger = Ledger::brackets;
    isNegative |= minus;
  }

  /// The mark is the last word, so that it may follow a currency.
  void readLedgerMark(std::string_view& text) {
    const size_t start = text.find_last_of(" (") + 1;
    const bool isDebit = isAmong(text.substr(start), "dr|dr.|debit");
    if (!isDebit && !isAmong(text.substr(start), "cr|cr.|credit")) return;
    number.ledger = isDebit ? Ledger::debit : Ledger::credit;
    isNegative |= isDebit;
    ++signs;
    text = trim(text.substr(0, start));
  }
};

/// Accounting formats write zero as a dash beside the currency.
std::optional<Number> parseAccountingZero(std::string_view cell) {
  for (const std::string_view dash : kDashes) {
    if (!takeSuffix(cell, dash) && !takePrefix(cell, dash)) continue;
    const std::string_view currency = data::currencyOf(cell);
    return currency.empty() ? std::nullopt : std::optional(Number{.currency = currency});
  }
  return {};
}

size_t leadingGroupMark(std::string_view text, char decimal) {
  if (text.front() == (decimal == '.' ? ',' : '.') || text.front() == '\'') return 1;
  return text.starts_with("\u2019") ? 3 : leadingSpace(text);
}

/// The digits without their group marks and with a decimal point, or nothing if the groups are not thousands or lakhs.
std::string ungrouped(std::string_view text, char decimal) {
  std::string plain;
  int groups = 0;
  int run = 0;
  while (!text.empty()) {
    if (isDigit(text.front())) {
      plain.push_back(text.front());
      text.remove_prefix(1);
      ++run;
      continue;
    }
    const size_t mark = leadingGroupMark(text, decimal);
    if (mark == 0) break;
    const bool isLakh = run == 2 && text.front() == ',';
    if (groups == 0 ? run < 1 || run > 3 || plain.front() == '0' : run != 3 && !isLakh) return {};
    text.remove_prefix(mark);
    ++groups;
    run = 0;
  }
  if (groups > 0 && run != 3) return {};
  if (text.starts_with(decimal)) {
    plain.push_back('.');
    text.remove_prefix(1);
  }
  return plain.append(text);
}

}  // namespace

std::optional<double> parsePlain(std::string_view cell, int shift) {
  constexpr uint64_t kFull = 1'000'000'000'000'000'000;
  const char* at = cell.data();
  const char* const end = at + cell.size();
  const bool isNegative = at != end && *at == '-';
  if (at != end && (isNegative || *at == '+')) ++at;

  if (double value = 0; shift == 0 && end - at <= kExactDigits && readShort(at, end, value))
    return isNegative ? -value : value;

  uint64_t digits = 0;
  int exponent = shift;
  const char* const first = at;
  for (; at != end && isDigit(*at); ++at) {
    if (digits < kFull) {
      digits = (digits * 10) + (*at - '0');
    } else {
      ++exponent;
    }
  }
  const bool hasPoint = at != end && *at == '.';
  if (hasPoint) {
    for (++at; at != end && isDigit(*at); ++at) {
      if (digits >= kFull) continue;
      digits = (digits * 10) + (*at - '0');
      --exponent;
    }
  }
  if (at - first == (hasPoint ? 1 : 0)) return {};

  if (at != end) {
    if ((*at != 'e' && *at != 'E') || ++at == end) return {};
    const int sign = *at == '-' ? -1 : 1;
    if ((*at == '-' || *at == '+') && ++at == end) return {};
    int power = 0;
    for (; at != end; ++at) {
      if (!isDigit(*at) || power > 999) return {};
      power = (power * 10) + (*at - '0');
    }
    exponent += sign * power;
  }
  const double value = scaleDigits(digits, exponent);
  if (!std::isfinite(value)) return {};
  return isNegative ? -value : value;
}

std::optional<Number> parseNumber(std::string_view cell, char decimal, bool dividePercent) {
  if (cell.size() > kLongestNumber) return {};
  if (cell.starts_with(kStoredNumber)) {
    if (const auto plain = parsePlain(cell.substr(1))) return Number{*plain};
    return parseNumber(cell.substr(1), '.', dividePercent);
  }
  if (hasFullWidth(cell)) return parseNumber(data::halfWidth(cell), decimal, dividePercent);
  size_t begin = 0;
  while (begin < cell.size() && !isDigit(cell[begin])) ++begin;
  if (begin == cell.size()) return parseAccountingZero(cell);
  size_t end = cell.size();
  while (!isDigit(cell[end - 1])) --end;
  if (begin > 0 && cell[begin - 1] == decimal && (begin == 1 || !isLetter(cell[begin - 2]))) --begin;

  const std::string_view before = cell.substr(0, begin);
  std::string_view digits = cell.substr(begin, end - begin);
  std::string_view after = cell.substr(end);
  if (after.starts_with(decimal) && !digits.contains(decimal)) {
    digits = cell.substr(begin, end + 1 - begin);
    after.remove_prefix(1);
    // The dash of 12,- stands for no cents.
    for (const std::string_view dash : kDashes) takePrefix(after, dash);
  } else if (after == "." && digits.contains(decimal)) {
    // The full stop of someone who typed a sentence.
    after = {};
  }
  // Accountants put a negative number in brackets, with its currency inside or outside.
  const bool isClosed = !after.empty() && (takeSuffix(after, ")") || takePrefix(after, ")"));
  // Some banks bracket their mark, as in 5.00 (Dr).
  if (isClosed && !before.contains('(') && (!takePrefix(after, "(") || !isAmong(after, "dr|cr"))) return {};
  // 3+ means three or more.
  const bool hasCents = digits.size() > 3 && digits[digits.size() - 3] == decimal;
  if ((before.contains('(') && !isClosed) || after.contains('(') || (after.contains('+') && !hasCents)) {
    return {};
  }
  const std::string plain = ungrouped(digits, decimal);
  if (plain.empty()) return {};
  Affixes affixes;
  if (!affixes.read(before) || !affixes.read(after) || affixes.signs > 1) return {};
  Number& number = affixes.number;
  // DR12 is a code.
  const bool isJoined = !before.empty() && isLetter(before.back()) && !digits.contains('.') && !digits.contains(',');
  if (isJoined && number.ledger != Ledger::none && number.ledger != Ledger::brackets) return {};
  const auto value = parsePlain(plain, number.isPercent && dividePercent ? -2 : 0);
  if (!value) return {};
  number.value = affixes.isNegative ? -*value : *value;
  return number;
}

bool isDash(std::string_view text) { return std::ranges::contains(kDashes, text); }

}  // namespace hg::sheet
