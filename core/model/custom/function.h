// Checks a user's traced function, which may come from a file, and builds its graph. docs/custom-layers.md has the
// format.
#pragma once

#include <cstdint>
#include <string>

#include "model/custom/call.h"

namespace hg {

constexpr int kFunctionVersion = 1;
constexpr int kMaxOperations = 512;

struct Applied {
  /// [batch, ...].
  Value result;
  /// The most values that an example has at any operation.
  int64_t widest = 1;
  /// The multiply-adds of one example's products.
  int64_t multiplyAdds = 0;
};

/// Applies a function to the arguments in `scope`. Fails with `invalidSpec`, `unsupportedVersion` or `tooLarge`, naming
/// the operation after `place`.
Result<Applied> applyFunction(const Json& function, const std::string& place, Scope scope);

}  // namespace hg
