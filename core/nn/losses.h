// The table of losses. Each also says what its targets are, and how outputs become predictions.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "graph/graph.h"

namespace hg {

enum class TargetKind : uint8_t {
  /// One class index for each example.
  label,
  /// A number from 0 to 1 for each output.
  probability,
  /// Any number for each output.
  value,
};

/// Outputs are [batch, outputs]. Targets are [batch, 1] for labels, and otherwise like the outputs.
struct Loss {
  std::string_view name;
  TargetKind targets;
  /// Each example's loss: [batch].
  Value (*measure)(Value outputs, Value targets);
  Value (*predict)(Value outputs);
  /// The share of each example that is classed correctly: [batch]. Null for a regression.
  Value (*correct)(Value outputs, Value targets) = nullptr;
};

std::span<const Loss> losses();

}  // namespace hg
