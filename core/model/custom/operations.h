// The operations that a user's function may hold. They are a stored format: each keeps its name, its attributes and its
// meaning for good, while the primitives that it is built from are free to change.
#pragma once

#include <span>
#include <string_view>

#include "model/custom/call.h"

namespace hg {

struct Operation {
  std::string_view name;
  int minInputs;
  int maxInputs;
  /// Checks the shapes and attributes, and builds the result with its hidden first axis.
  Result<Value> (*build)(Call& call);
  /// The same arithmetic on two known numbers, for the operations that may compute a size.
  double (*fold)(double a, double b) = nullptr;
};

std::span<const Operation> elementwiseOperations();
/// Those that make a tensor or rearrange one.
std::span<const Operation> shapeOperations();
/// Those that combine the elements along axes.
std::span<const Operation> sumOperations();

}  // namespace hg
