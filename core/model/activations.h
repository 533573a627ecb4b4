// The activations that any layer may end with.
#pragma once

#include <span>
#include <string_view>

#include "graph/graph.h"

namespace hg {

struct Activation {
  std::string_view name;
  Value (*apply)(Value x);
  /// Whether it silences about half of its inputs, which calls for He's initialiser.
  bool rectifies = false;
};

std::span<const Activation> activations();

}  // namespace hg
