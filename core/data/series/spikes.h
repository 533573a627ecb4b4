// Tells a slip of the keyboard from a real spike. In a series a value is judged by its neighbours, so that trends and
// shifts of level are never wild.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "data/series/timeline.h"

namespace hg::series {

struct SpikeRule {
  /// Whether each recording has a scale of its own. Jumps are then measured against the neighbours' size.
  bool hasOwnScale = false;
  /// The largest jump that training kept. A few rows alone cannot tell what is usual.
  std::optional<double> learntJump = {};
};

/// The rows, in rising order, whose value leaps far further from both neighbours than any other, and to several times
/// their size or a small part of it. Spikes that are many, or that come at even times, are real.
std::vector<int> findWildRows(const Timeline& line, std::span<const double> byRow, const SpikeRule& rule);

/// The furthest that any of these steps lies from both its neighbours. They have values, and are in rising order.
double largestJump(const Timeline& line, std::span<const double> byStep, std::span<const int> steps, bool hasOwnScale);

}  // namespace hg::series
