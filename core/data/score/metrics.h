// The metrics of src/data/score/types.ts, as scikit-learn defines them, each with its interval.
#pragma once

#include <span>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace hg::score {

/// A model's answers: `[examples, width]`, or one row that stands for all.
struct Answers {
  std::span<const double> values;
  size_t width = 1;

  std::span<const double> row(size_t example) const {
    return values.subspan(values.size() == width ? 0 : example * width, width);
  }
};

/// Fails with `invalidData` unless there is a finite answer for each of at least one example, and a group or none.
Result<> checkAnswers(size_t examples, const Answers& answers, std::span<const int> groups);

/// Gives {accuracy, balancedAccuracy, auc, logLoss}. The two means over classes leave out those with no example.
Json measureClasses(std::span<const int> actual, const Answers& answers, std::span<const int> groups);
/// Gives {r2, mae, rmse}.
Json measureValues(std::span<const double> actual, const Answers& answers, std::span<const int> groups);

struct ClassReport {
  /// {classes, confusion, calibration}.
  Json json;
  std::vector<int> predicted;
  std::vector<float> confidence;
  std::vector<int> mistakes;
};

ClassReport reportClasses(std::span<const int> actual, const Answers& answers);
/// The examples with the largest squared errors, worst first.
std::vector<int> worstValues(std::span<const double> actual, const Answers& answers);

/// Each example's log loss, for which a probability counts as at least 1e-7, the step of a float32 near 1.
std::vector<double> logLosses(std::span<const int> actual, const Answers& answers);
/// Each example's mean squared error.
std::vector<double> squaredErrors(std::span<const double> actual, const Answers& answers);
/// The mean of the examples' `changes`, with its interval.
Json measureChange(std::vector<double> changes, std::span<const int> groups);

}  // namespace hg::score
