// Reads an array of answers as classes or as values.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/schema.h"
#include "base/shape.h"
#include "base/typed_array.h"
#include "data/pipeline/task.h"

namespace hg::arrays {

struct AnswerArray {
  Shape shape;
  /// Row-major. With `texts`, each is a position among them.
  ArrayView<double> values;
  std::optional<std::vector<std::string>> texts;

  int rows() const { return shape.empty() ? 0 : shape[0]; }
  int width() const { return rows() > 0 ? sizeOf(values) / rows() : 0; }

  void declare(Fields& f);
};

/// Fails with `invalidData` if an answer is empty, NaN or infinite. `part` is such as "train".
Result<> checkAnswers(const AnswerArray& answers, std::string_view part);

/// The classes in the answers of all parts, however few or many, or none for a regression.
Result<std::optional<std::vector<std::string>>> findClasses(std::span<const AnswerArray> parts,
                                                            std::optional<data::Task> task);

/// Each example's position among the labels. A class that they lack is an error, or else -1.
Result<std::vector<int>> classesOf(const AnswerArray& answers, std::span<const std::string> labels, bool allowsUnknown);
/// Fails with `invalidData` unless each example has so many numbers.
Result<> checkValues(const AnswerArray& answers, int outputs);

}  // namespace hg::arrays
