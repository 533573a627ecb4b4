// The default network and training for arrays, and the checks of inputs against a model's shape.
#pragma once

#include <optional>
#include <vector>

#include "base/schema.h"
#include "data/arrays/network.h"
#include "data/pipeline/declared.h"
#include "data/pipeline/task.h"
#include "data/warning.h"

namespace hg::arrays {

struct TrainingSizes {
  Shape input;
  int outputs = 1;
  bool isClassifier = false;
  std::optional<Network> network;
  /// The training examples. Declared arrays may not be counted.
  std::optional<int> rows;

  void declare(Fields& f);
};

struct DefaultTraining {
  Json spec;
  /// It stops early, and is left out where the arrays are declared.
  std::optional<Json> fit;

  void declare(Fields& f);
};

Result<DefaultTraining> defaultTraining(const TrainingSizes& sizes);

/// The options of `prepareArrays` that declare the data, and those that must agree with them.
struct Declaration {
  std::optional<data::DeclaredLabels> labels;
  std::optional<data::DeclaredRange> range;
  std::optional<data::DeclaredRange> targetRange;
  std::optional<data::Task> task;
  std::optional<double> validation;

  void declare(Fields& f);
  Result<> check(const Place& place) const;
};

struct GivenInputs {
  /// Of all the examples, and of one as the model's arrays had it.
  Shape shape;
  Shape expected;
  /// Whether the model takes pixels, and the inputs are no bytes.
  bool lacksBytes = false;
  /// How many values are NaN or infinite.
  int64_t missing = 0;

  void declare(Fields& f);
};

/// Axes of length 1 do not count. Gives `missingValues` if there are any.
Result<std::vector<DataWarning>> checkInputs(const GivenInputs& inputs);

}  // namespace hg::arrays
