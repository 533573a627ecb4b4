// The operations that a user's function may hold. They are a stored format: each keeps its name, its attributes and its
// meaning for good, while the primitives that it is built from are free to change.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/result.h"
#include "graph/graph.h"

namespace hg {

struct Call;

/// The members of a TracedOperation that an operation takes, as bits.
enum TracedAttribute : uint16_t {
  /// `name` and `initializer`.
  kNameAndStart = 1U << 0U,
  kShape = 1U << 1U,
  kValues = 1U << 2U,
  kSize = 1U << 3U,
  kAxis = 1U << 4U,
  kAxes = 1U << 5U,
  kKeepAxes = 1U << 6U,
  /// `start` and `end`.
  kBounds = 1U << 7U,
  /// `before` and `after`.
  kMargins = 1U << 8U,
  kExponent = 1U << 9U,
  kFormula = 1U << 10U,
};

struct Operation {
  std::string_view name;
  int minInputs;
  int maxInputs;
  /// Checks the shapes and attributes, and builds the result with its hidden first axis.
  Result<Value> (*build)(Call& call);
  unsigned attributes = 0;
  /// The same arithmetic on two known numbers, for the operations that may compute a size.
  double (*fold)(double a, double b) = nullptr;
};

/// Those that make a tensor, and the one that adds to the loss.
std::span<const Operation> sourceOperations();
std::span<const Operation> elementwiseOperations();
/// Those that rearrange a tensor.
std::span<const Operation> shapeOperations();
/// Those that combine the elements along axes.
std::span<const Operation> sumOperations();

}  // namespace hg
