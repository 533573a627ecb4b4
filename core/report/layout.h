// Figures and columns as a terminal shows them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace hg::report {

using Texts = std::vector<std::string>;
using Rows = std::vector<Texts>;

/// With so many decimals, as in 0.250.
std::string fixed(double value, int decimals);
/// Rounded to so many significant digits.
std::string significant(double value, int digits);
/// 0.25 as 25.0%.
std::string percent(double share, int decimals = 1);
/// "1 row", "12,000 rows".
std::string count(double value, std::string_view noun);
/// Text as it is, a number to six digits, a list in brackets, and null as nothing.
std::string plain(const Json& value);
/// Each item of a list, as `plain` writes it.
Texts plainItems(const Json& list);

/// Aligns columns. Those from `firstRight` to before `endRight` stand to the right.
std::string table(const Rows& rows, size_t firstRight, size_t endRight = SIZE_MAX);
/// The same, indented, and all to the left.
std::string columns(Rows rows);
/// Joins those of the texts that are not empty.
std::string joinFilled(Texts texts, std::string_view separator);

}  // namespace hg::report
