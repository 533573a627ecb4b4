// The names of the months in the main European languages.
#pragma once

#include <optional>
#include <string_view>

namespace hg::data {

/// From 1 to 12, for a month's name or for three letters or more that start the names of one month alone.
std::optional<int> monthOfName(std::string_view word);

}  // namespace hg::data
