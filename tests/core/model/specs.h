// Networks from fragments of JSON.
#pragma once

#include <string_view>

#include "model/model_graph.h"

namespace hg::test {

/// `layers` is the items of a list, without its brackets.
inline Result<ModelGraph> networkOf(std::string_view input, std::string_view layers) {
  return parseModelGraph(
      Json::parse(cat(R"({"loss": "mse", "input": )", input, R"(, "layers": [)", layers, "]}")).value());
}

}  // namespace hg::test
