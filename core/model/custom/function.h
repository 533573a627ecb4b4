// Builds the graph of a user's traced function, and checks it against the shapes of its arguments.
#pragma once

#include <cstdint>

#include "model/custom/call.h"

namespace hg {

struct Applied {
  /// [batch, ...]. Only its first axis may be padded.
  Flow result;
  /// Whether it depends on other steps than its own, or on their number.
  bool crossesSteps = false;
  /// The most values that an example has at any operation.
  int64_t widest = 1;
  /// The multiply-adds of one example's products.
  int64_t multiplyAdds = 0;
};

/// Applies a function to the arguments in `scope`. An error names the operation after `place`.
Result<Applied> applyFunction(const TracedFunction& function, const Place& place, Scope scope);

}  // namespace hg
