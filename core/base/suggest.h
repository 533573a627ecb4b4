// Pieces of messages about bad input.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace hg {

/// A value as a message quotes it, cut short if it is long.
std::string quote(const Json& value);

/// "did you mean ...?" when one of `known` is near `name`, and otherwise the list.
std::string suggest(std::string_view name, const std::vector<std::string>& known);

}  // namespace hg
