// What a model keeps of the arrays that it learnt from. Fitted, declared and federated arrays differ only in where the
// scaling comes from. docs/arrays.md has the stored form.
#pragma once

#include <optional>

#include "base/shape.h"
#include "data/arrays/channels.h"

namespace hg::arrays {

constexpr int kPreprocessingVersion = 2;

struct Preprocessing {
  /// One example as the user's array has it, and as the network takes it.
  Shape shape;
  Shape input;
  /// None for pixels, which stay bytes.
  std::optional<Scaling> x = {};
  /// Only for a regression.
  std::optional<Scaling> y = {};

  /// The stored form, with baselines that have learnt nothing. `classes` is 0 for a regression.
  Json write(int classes) const;
};

/// Fails with `invalidFile`, or with `unsupportedVersion`.
Result<Preprocessing> readPreprocessing(const Json& stored, bool hasLabels);

}  // namespace hg::arrays
