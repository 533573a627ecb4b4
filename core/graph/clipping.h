// Sums of gradients in which each example's own is first scaled down to a bounded norm. It is derived from the ordinary
// backward pass, so it knows no layers.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/example_flow.h"

namespace hg {

struct ClippedSums {
  /// One for each weight.
  std::vector<Value> sums;
  /// The most values that an example has in what clipping stores.
  int64_t widest = 1;
};

/// The gradients of `loss`, a sum over examples that stay apart until then. An example's gradients have a joint norm of
/// at most `maxNorm`, a scalar, and one whose norm is not finite counts for nothing.
ClippedSums clippedGradients(ExampleFlow& flow, Value loss, std::span<const Value> weights, Value maxNorm);

}  // namespace hg
