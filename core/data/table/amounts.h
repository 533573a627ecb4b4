// Numbers that come with a unit, and durations.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hg::sheet {

struct Amount {
  enum class Form : uint8_t {
    /// "39.1 mm", "45 min" and "5 ft 11 in", which is in inches. "1.2K" is 1200, with no unit.
    measure,
    /// "1h 23m", "PT1H23M", "2 days 03:04:05" and "5:30 /km", in seconds.
    span,
    /// 1:23:45, in seconds. It may be a time of day.
    threeParts,
    /// 5:30, as minutes and seconds. It may be hours and minutes, or a time of day.
    twoParts,
    /// 5'11", as minutes and seconds. It may be feet and inches.
    primes,
  };

  double value = 0;
  std::string unit;
  Form form = Form::measure;

  bool isClock() const { return form == Form::threeParts || form == Form::twoParts; }
};

/// Takes a trimmed cell that is no plain number. Its unit may be an unknown word.
std::optional<Amount> parseAmount(std::string_view cell, char decimal);

}  // namespace hg::sheet
