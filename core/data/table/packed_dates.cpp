#include "data/table/packed_dates.h"

#include <cmath>
#include <cstdint>

#include "data/table/dates.h"

namespace hg::sheet {
namespace {

/// What a number is multiplied by, to have all fourteen digits of yyyymmddhhmmss.
double paddingOf(Notation notation) {
  constexpr std::array kPaddings = {1e8, 1e6, 1e4, 1e2, 1.0};
  return kPaddings.at(static_cast<size_t>(notation) - static_cast<size_t>(Notation::yyyymm));
}

double ticksPerSecond(Notation notation) {
  constexpr std::array kTicks = {1.0, 1e3, 1e6, 1e9};
  return kTicks.at(static_cast<size_t>(notation) - static_cast<size_t>(Notation::unixSeconds));
}

double fromUnix(double number, double ticks) { return ticks == 1 ? number * 1000 : number / (ticks / 1000); }

}  // namespace

std::optional<double> unpackDate(double number, Notation notation) {
  if (isUnixTime(notation)) {
    const double time = fromUnix(number, ticksPerSecond(notation));
    return time >= 4.8e11 && time <= 2.5e12 ? std::optional(time) : std::nullopt;
  }
  const double padded = number * paddingOf(notation);
  if (padded < 1800e10 || padded >= 2200e10 || number != std::floor(number)) return {};
  const auto day = static_cast<int>(padded / 1e6);
  const auto clock = static_cast<int>(padded - (day * 1e6));
  const auto start = midnight(day / 10'000, day / 100 % 100, notation == Notation::yyyymm ? 1 : day % 100);
  if (!start || clock > 240'000 || clock / 100 % 100 > 59 || clock % 100 > 59) return {};
  const int seconds = (clock / 10'000 * 3600) + (clock / 100 % 100 * 60) + (clock % 100);
  return *start + (seconds * 1000.0);
}

double packDate(double time, Notation notation) {
  if (notation == Notation::unixSeconds) return time / 1000;
  if (isUnixTime(notation)) return time * (ticksPerSecond(notation) / 1000);
  const auto [year, month, day, milliseconds] = calendarTimeOf(time);
  const auto seconds = static_cast<int>(milliseconds / 1000);
  const int clock = (seconds / 3600 * 10'000) + (seconds / 60 % 60 * 100) + (seconds % 60);
  return std::floor(((year * 1e10) + (month * 1e8) + (day * 1e6) + clock) / paddingOf(notation));
}

std::optional<double> dateOfNumber(double number) {
  constexpr double kSerialOf1970 = 25'569;
  if (number < 0 || number >= 1e20) return {};
  const bool isWhole = number == std::floor(number);
  if (isWhole && number >= 1500 && number <= 2500) return midnight(static_cast<int>(number), 1, 1);
  if (number < 1e6) return std::round((number - kSerialOf1970) * kDayMs);
  if (number > 1e14) return fromUnix(number, number < 1e17 ? 1e6 : 1e9);
  if (number >= 1e8) return fromUnix(number, number < 1e11 ? 1 : 1e3);
  const int packed = static_cast<int>(number);
  return isWhole ? midnight(packed / 10'000, packed / 100 % 100, packed % 100) : std::nullopt;
}

}  // namespace hg::sheet
