// The numbers that a field takes, and how a message says so.
#pragma once

#include <cstdint>
#include <string>

#include "base/json.h"

namespace hg {

struct Range {
  /// Below the largest float32, so that whatever is in range stays finite on a device.
  static constexpr double kUnbounded = 1e38;
  /// The largest whole number that JavaScript holds exactly.
  static constexpr double kMaxSafeInteger = 0x1p53 - 1;

  enum class Kind : uint8_t { closed, aboveMin, belowMax, whole };
  double min = 0;
  double max = kUnbounded;
  Kind kind = Kind::closed;

  static constexpr Range nonNegative() { return {}; }
  static constexpr Range positive() { return {0, kUnbounded, Kind::aboveMin}; }
  /// From 0 up to, but not including, 1.
  static constexpr Range fraction() { return {0, 1, Kind::belowMax}; }
  static constexpr Range whole(double min, double max = kMaxSafeInteger) { return {min, max, Kind::whole}; }

  bool holds(const Json& value) const;
  /// Such as "a whole number from 1 to 8".
  std::string describe() const;
};

}  // namespace hg
