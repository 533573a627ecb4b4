// Finds the inputs and the answers among arrays, by their names.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/schema.h"
#include "base/shape.h"
#include "data/pipeline/dataset.h"
#include "data/warning.h"

namespace hg::arrays {

struct ArrayNames {
  std::vector<std::string> names;
  /// The options of `readArrays`.
  std::optional<std::string> inputs;
  std::optional<std::string> target;

  void declare(Fields& f);
};

struct NamedPair {
  data::Part part = data::Part::train;
  std::string x;
  std::optional<std::string> y;

  void declare(Fields& f);
};

struct NamedPairs {
  std::vector<NamedPair> pairs;
  /// `unusedArray` for each of the others.
  std::vector<DataWarning> warnings;

  void declare(Fields& f);
};

/// `X_train` is the `x` of the training part, and `t10k-images-idx3-ubyte.gz` the `images` of the test part. Fails with
/// `invalidData` if there are no inputs, or if two arrays could play one role.
Result<NamedPairs> findPairs(const ArrayNames& arrays);

struct ArrayOutline {
  std::string name;
  Shape shape;
  bool holdsStrings = false;

  void declare(Fields& f);
};

struct PairOutline {
  ArrayOutline x;
  std::optional<ArrayOutline> y;

  void declare(Fields& f);
};

/// Fails with `invalidData` unless there are examples of numbers, and an answer for each if there are any.
Result<> checkPair(const PairOutline& pair);

}  // namespace hg::arrays
