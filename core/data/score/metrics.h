// The metrics of src/data/score/types.ts, as scikit-learn defines them, each with its interval.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/schema.h"
#include "base/typed_array.h"
#include "data/score/estimate.h"

namespace hg::score {

/// A model's answers: `[examples, width]`, or one row that stands for all.
struct Answers {
  std::span<const double> values;
  size_t width = 1;

  std::span<const double> row(size_t example) const {
    return values.subspan(values.size() == width ? 0 : example * width, width);
  }
};

/// These fail with `invalidData` unless there is a finite answer for each of at least one example, and a group or none.
Result<> checkAnswers(std::span<const int> classes, const Answers& answers, std::span<const int> groups);
Result<> checkAnswers(std::span<const double> values, const Answers& answers, std::span<const int> groups);

/// `accuracy`, `balancedAccuracy`, `auc` and `logLoss`. The two means over classes leave out those with no example.
ByName<Estimate> measureClasses(std::span<const int> actual, const Answers& answers, std::span<const int> groups);
/// `r2`, `mae` and `rmse`.
ByName<Estimate> measureValues(std::span<const double> actual, const Answers& answers, std::span<const int> groups);
double accuracyOf(std::span<const int> actual, const Answers& answers);
double r2Of(std::span<const double> actual, const Answers& answers);

struct OneClass {
  int support = 0;
  double precision = 0;
  double recall = 0;
  double f1 = 0;
  double auc = 0;
  std::vector<std::array<double, 2>> roc;

  void declare(Fields& f) {
    f.add("support", support);
    f.add("precision", precision);
    f.add("recall", recall);
    f.add("f1", f1);
    f.add("auc", auc);
    f.add("roc", roc);
  }
};

struct CalibrationBin {
  double predicted = 0;
  double observed = 0;
  int examples = 0;

  void declare(Fields& f) {
    f.add("predicted", predicted);
    f.add("observed", observed);
    f.add("examples", examples);
  }
};

struct Calibration {
  double error = 0;
  std::vector<CalibrationBin> bins;

  void declare(Fields& f) {
    f.add("error", error);
    f.add("bins", bins);
  }
};

struct ClassReport {
  TypedArray<int> actual;
  TypedArray<int> predicted;
  TypedArray<float> confidence;
  TypedArray<int> mistakes;
  std::vector<OneClass> classes;
  std::vector<std::vector<int>> confusion;
  Calibration calibration;

  void declare(Fields& f) {
    f.add("actual", actual);
    f.add("predicted", predicted);
    f.add("confidence", confidence);
    f.add("mistakes", mistakes);
    f.add("classes", classes);
    f.add("confusion", confusion);
    f.add("calibration", calibration);
  }
};

struct ValueReport {
  TypedArray<double> actual;
  TypedArray<double> predicted;
  /// The examples with the largest squared errors, worst first.
  TypedArray<int> mistakes;

  void declare(Fields& f) {
    f.add("actual", actual);
    f.add("predicted", predicted);
    f.add("mistakes", mistakes);
  }
};

ClassReport reportClasses(std::span<const int> actual, const Answers& answers);
ValueReport reportValues(std::span<const double> actual, const Answers& answers);

/// Each example's log loss, for which a probability counts as at least 1e-7, the step of a float32 near 1.
std::vector<double> logLosses(std::span<const int> actual, const Answers& answers);
/// Each example's mean squared error.
std::vector<double> squaredErrors(std::span<const double> actual, const Answers& answers);
/// The mean of the examples' `changes`, with its interval.
Estimate measureChange(std::vector<double> changes, std::span<const int> groups);

}  // namespace hg::score
