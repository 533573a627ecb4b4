// Networks from fragments of JSON.
#pragma once

#include <string_view>

#include "nn/network.h"

namespace hg::test {

/// `layers` is the items of a list, without its brackets.
inline Result<Network> networkOf(std::string_view input, std::string_view layers) {
  return parseNetwork(
      Json::parse(cat(R"({"loss": "mse", "input": )", input, R"(, "layers": [)", layers, "]}")).value());
}

}  // namespace hg::test
