// Numbers as people write them: with either decimal mark, grouped thousands, and percent or currency signs.
#pragma once

#include <optional>
#include <string_view>

namespace hg::sheet {

/// A finite number as programs write it, such as -1.5e3, times ten to the power of `shift`.
std::optional<double> parsePlain(std::string_view cell, int shift = 0);

struct Number {
  double value = 0;
  bool isPercent = false;
  std::string_view currency;
};

/// A trimmed cell whose decimal mark, if it has one, is `decimal`. With `dividePercent`, 12% is 0.12.
std::optional<Number> parseNumber(std::string_view cell, char decimal, bool dividePercent = true);

}  // namespace hg::sheet
