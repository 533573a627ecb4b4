#include "data/pipeline/units.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "data/pipeline/names.h"

namespace hg::data {
namespace {

/// A dimension is a sum of these, each times its power.
constexpr int kLength = 1;
constexpr int kMass = 1 << 4;
constexpr int kTime = 1 << 8;
constexpr int kTemperature = 1 << 12;
constexpr int kVoltage = 1 << 16;
constexpr int kMoles = 1 << 20;
constexpr int kBytes = 1 << 24;
constexpr int kShare = 1 << 27;
constexpr int kArea = 2 * kLength;
constexpr int kVolume = 3 * kLength;
constexpr int kSpeed = kLength - kTime;
constexpr int kEnergy = kMass + (2 * kSpeed);
constexpr int kPower = kEnergy - kTime;
constexpr int kPressure = kEnergy - kVolume;
constexpr int kCurrent = kPower - kVoltage;

constexpr double kDay = 86'400;
constexpr double kPound = 0.45359237;
constexpr double kFoot = 0.3048;
constexpr double kSquareFoot = kFoot * kFoot;

/// A value in the unit, times `factor` and plus `offset`, is in SI.
struct Measure {
  int dimension = 0;
  double factor = 1;
  double offset = 0;
};

struct Unit {
  std::string_view spellings;
  Measure measure;
};

constexpr std::array kUnits = std::to_array<Unit>({
    {"m|meter|metre|米|м", {kLength}},
    {"mm|millimeter|millimetre|毫米|мм", {kLength, 1e-3}},
    {"cm|centimeter|centimetre|厘米|см", {kLength, 1e-2}},
    {"km|kilometer|kilometre|公里|千米|км", {kLength, 1e3}},
    {"µm|μm|um|micron", {kLength, 1e-6}},
    {"nm", {kLength, 1e-9}},
    {"in|inch|inches|\"|″", {kLength, 0.0254}},
    {"ft|foot|feet|'|′", {kLength, kFoot}},
    {"yd|yard", {kLength, 3 * kFoot}},
    {"mi|mile", {kLength, 1609.344}},
    {"kg|kilo|kilogram|千克|公斤|кг", {kMass}},
    {"g|gram|克|г", {kMass, 1e-3}},
    {"mg|milligram|毫克|мг", {kMass, 1e-6}},
    {"µg|μg|ug|mcg", {kMass, 1e-9}},
    {"ng", {kMass, 1e-12}},
    {"t|tonne|吨", {kMass, 1e3}},
    {"lb|pound", {kMass, kPound}},
    {"oz|ounce", {kMass, kPound / 16}},
    {"s|sec|second|sek|秒|초", {kTime}},
    {"ms|msec|millisecond|毫秒", {kTime, 1e-3}},
    {"µs|μs|us", {kTime, 1e-6}},
    {"ns", {kTime, 1e-9}},
    {"min|minute|minuten|分|分钟|분|мин", {kTime, 60}},
    {"h|hr|hour|std|小时|時間|시간|ч", {kTime, 3600}},
    {"d|day|天", {kTime, kDay}},
    {"wk|week|周", {kTime, 7 * kDay}},
    {"mo|month|个月", {kTime, 365.25 * kDay / 12}},
    {"y|yr|year|岁|歳", {kTime, 365.25 * kDay}},
    {"sqm|sq m|qm|㎡|平米|平方米", {kArea}},
    {"sqft|sq ft|sq. ft", {kArea, kSquareFoot}},
    {"ha|hectare", {kArea, 1e4}},
    {"acre", {kArea, 43'560 * kSquareFoot}},
    {"l|liter|litre|升|л", {kVolume, 1e-3}},
    {"dl", {kVolume, 1e-4}},
    {"cl", {kVolume, 1e-5}},
    {"ml|cc|毫升|мл", {kVolume, 1e-6}},
    {"µl|μl|ul", {kVolume, 1e-9}},
    {"°C|ºC|℃|° C|degC|deg C|celsius", {kTemperature, 1, 273.15}},
    {"°F|ºF|℉|° F|degF|deg F|fahrenheit", {kTemperature, 5.0 / 9, 459.67 * 5 / 9}},
    {"K|kelvin", {kTemperature}},
    {"kph|kmh|kmph", {kSpeed, 1 / 3.6}},
    {"mph", {kSpeed, 0.44704}},
    {"kn|knot", {kSpeed, 1852.0 / 3600}},
    {"Hz", {-kTime}},
    {"kHz", {-kTime, 1e3}},
    {"MHz", {-kTime, 1e6}},
    {"GHz", {-kTime, 1e9}},
    {"bpm|rpm", {-kTime, 1.0 / 60}},
    {"J", {kEnergy}},
    {"kJ", {kEnergy, 1e3}},
    {"MJ", {kEnergy, 1e6}},
    {"kcal", {kEnergy, 4184}},
    {"Wh", {kEnergy, 3600}},
    {"kWh", {kEnergy, 3.6e6}},
    {"MWh", {kEnergy, 3.6e9}},
    {"GWh", {kEnergy, 3.6e12}},
    {"Nm", {kEnergy}},
    {"N", {kEnergy - kLength}},
    {"kN", {kEnergy - kLength, 1e3}},
    {"W|watt", {kPower}},
    {"mW", {kPower, 1e-3}},
    {"kW", {kPower, 1e3}},
    {"MW", {kPower, 1e6}},
    {"hp|bhp", {kPower, 745.69987158227}},
    {"Pa", {kPressure}},
    {"hPa|mbar", {kPressure, 100}},
    {"kPa", {kPressure, 1e3}},
    {"MPa", {kPressure, 1e6}},
    {"bar", {kPressure, 1e5}},
    {"atm", {kPressure, 101'325}},
    {"psi", {kPressure, 6894.757293168}},
    {"mmHg", {kPressure, 133.322387415}},
    {"inHg", {kPressure, 25.4 * 133.322387415}},
    {"V|volt", {kVoltage}},
    {"mV", {kVoltage, 1e-3}},
    {"kV", {kVoltage, 1e3}},
    {"A|amp", {kCurrent}},
    {"mA", {kCurrent, 1e-3}},
    {"Ah", {kCurrent + kTime, 3600}},
    {"mAh", {kCurrent + kTime, 3.6}},
    {"mol", {kMoles}},
    {"mmol", {kMoles, 1e-3}},
    {"µmol|μmol|umol", {kMoles, 1e-6}},
    {"byte", {kBytes}},
    {"kB", {kBytes, 1e3}},
    {"MB", {kBytes, 1e6}},
    {"GB", {kBytes, 1e9}},
    {"TB", {kBytes, 1e12}},
    {"KiB", {kBytes, 0x1p10}},
    {"MiB", {kBytes, 0x1p20}},
    {"GiB", {kBytes, 0x1p30}},
    {"%|percent|pct", {kShare, 1e-2}},
    {"‰", {kShare, 1e-3}},
    {"ppm", {kShare, 1e-6}},
    {"ppb", {kShare, 1e-9}},
});

/// Each is one currency. A sign such as $ belongs to several.
constexpr std::array kCurrencies = std::to_array<std::string_view>({
    "$|USD|US$|$US|美元",
    "€|EUR|euro",
    "£|GBP",
    "¥|￥|JPY|円|JP¥",
    "¥|￥|CNY|RMB|元|CN¥",
    "₹|INR|Rs|Rs.",
    "₩|￦|KRW|원",
    "$|CAD|C$|CA$",
    "$|AUD|A$|AU$",
    "$|NZD|NZ$",
    "$|HKD|HK$",
    "$|SGD|S$",
    "$|MXN|MX$",
    "$|TWD|NT$",
    "$|ARS",
    "$|CLP",
    "$|COP",
    "R$|BRL",
    "CHF|Fr.|SFr.",
    "kr|kr.|SEK",
    "kr|kr.|NOK",
    "kr|kr.|DKK",
    "kr|kr.|ISK",
    "zł|PLN",
    "Kč|CZK",
    "HUF",
    "lei|RON",
    "₽|RUB|руб|руб.",
    "₴|UAH|грн",
    "₺|TRY|TL",
    "₪|ILS",
    "₫|VND",
    "₱|PHP",
    "₦|NGN",
    "฿|THB",
    "Rp|Rp.|IDR",
    "RM|MYR",
    "ZAR",
    "AED",
    "SAR",
    "QAR",
    "EGP",
    "KES|KSh",
    "GHS",
    "Rs|Rs.|PKR",
    "Rs|Rs.|LKR",
    "৳|BDT",
    "BGN|лв",
    "₸|KZT",
});

[[gnu::always_inline]] inline char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
bool isSameWord(std::string_view a, std::string_view b) { return std::ranges::equal(a, b, {}, lower, lower); }

/// The spelling in a list such as "a|b" that is the text, or nothing.
std::string_view findIn(std::string_view list, std::string_view text, bool matchCase) {
  const char* const end = list.data() + list.size();
  for (const char *start = list.data(), *stop = start; start < end; start = ++stop) {
    while (stop != end && *stop != '|') ++stop;
    if (static_cast<size_t>(stop - start) != text.size() || lower(*start) != lower(*text.data())) continue;
    const std::string_view spelling(start, stop);
    if (matchCase ? spelling == text : isSameWord(spelling, text)) return spelling;
  }
  return {};
}

std::string_view singular(std::string_view word) {
  return word.size() > 2 && lower(word.back()) == 's' ? word.substr(0, word.size() - 1) : word;
}

/// Case counts only where it tells two units apart, as in mW and MW, and in single letters but for the litre's.
std::optional<Measure> simpleMeasure(std::string_view text) {
  std::optional<Measure> near;
  int nearCount = 0;
  for (const auto& [spellings, measure] : kUnits) {
    if (!findIn(spellings, text, true).empty()) return measure;
    if (findIn(spellings, text, false).empty() && findIn(spellings, singular(text), false).empty()) continue;
    near = measure;
    ++nearCount;
  }
  return nearCount == 1 && (text.size() > 1 || text == "L") ? near : std::nullopt;
}

/// Also takes squares and cubes of lengths, and one unit per another.
std::optional<Measure> measureOf(std::string_view text) {
  if (const size_t slash = text.rfind('/'); slash != std::string_view::npos) {
    const auto above = measureOf(text.substr(0, slash));
    const auto below = measureOf(text.substr(slash + 1));
    if (!above || !below) return {};
    const int dimension = above->dimension - below->dimension;
    return Measure{dimension == 0 ? kShare : dimension, above->factor / below->factor};
  }
  constexpr std::array<std::string_view, 6> kPowers = {"^2", "^3", "2", "3", "²", "³"};
  for (size_t i = 0; i < kPowers.size(); ++i) {
    if (!text.ends_with(kPowers[i])) continue;
    const auto side = simpleMeasure(text.substr(0, text.size() - kPowers[i].size()));
    if (!side || side->dimension != kLength) return {};
    const double square = side->factor * side->factor;
    return i % 2 == 0 ? Measure{kArea, square} : Measure{kVolume, square * side->factor};
  }
  return simpleMeasure(text);
}

/// Drops the last digits, which hold nothing but the error of a conversion. `size` is that of its largest term.
double rounded(double value, double size) {
  double scale = 1;
  while (size * scale < 1e14 && scale < 1e22) scale *= 10;
  return size * scale >= 1e14 && size < 1e15 ? std::round(value * scale) / scale : value;
}

std::string_view trimmed(std::string_view text, std::string_view marks) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(marks)));
  return text.substr(0, text.find_last_not_of(marks) + 1);
}

}  // namespace

double Conversion::operator()(double value) const {
  if (isIdentity()) return value;
  return rounded((value * factor) + offset, std::abs(value * factor) + (100 * std::abs(offset)));
}

std::optional<Conversion> conversion(std::string_view from, std::string_view to) {
  if (from == to) return Conversion{};
  const auto source = measureOf(from);
  const auto target = measureOf(to);
  if (source && target) {
    if (source->dimension != target->dimension) return {};
    return Conversion{source->factor / target->factor, (source->offset - target->offset) / target->factor};
  }
  const auto hasBoth = [&](std::string_view list) {
    return !findIn(list, from, false).empty() && !findIn(list, to, false).empty();
  };
  const bool isSame = !source && !target && isSameWord(singular(from), singular(to));
  return isSame || std::ranges::any_of(kCurrencies, hasBoth) ? std::optional(Conversion{}) : std::nullopt;
}

std::string_view currencyOf(std::string_view text) {
  constexpr size_t kLongestCurrency = 7;
  if (text.size() > kLongestCurrency) return {};
  for (const std::string_view list : kCurrencies) {
    if (const std::string_view spelling = findIn(list, text, false); !spelling.empty()) return spelling;
  }
  return {};
}

bool isUnit(std::string_view text) {
  constexpr size_t kLongestUnit = 24;
  return text.size() <= kLongestUnit && (measureOf(text) || !currencyOf(text).empty());
}

NamedUnit unitInName(std::string_view name) {
  const std::string narrow = halfWidth(name);
  const std::string_view text = narrow;
  const bool isBracketed = text.ends_with(')') || text.ends_with(']');
  const size_t mark = text.find_last_of(isBracketed ? "([" : " _,");
  const size_t start = mark == std::string_view::npos ? 0 : mark + 1;
  std::string_view unit = trimmed(text.substr(start), " )]");
  if (unit.starts_with("in ")) unit.remove_prefix(3);
  if (!isUnit(unit)) return {narrow};
  std::string_view stem = trimmed(text.substr(0, start), " _,([");
  if (!isBracketed && (stem.ends_with(" in") || stem.ends_with("_in"))) stem.remove_suffix(3);
  return {std::string(stem), std::string(unit)};
}

}  // namespace hg::data
