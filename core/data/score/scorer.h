// Scores a model's answers beside those of its baselines, for every kind of data. The answers may come in several lots,
// as those of a cross-validation's folds do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "base/schema.h"
#include "base/typed_array.h"
#include "data/score/metrics.h"
#include "data/steps.h"

namespace hg::score {

/// The truth and the answers for some examples. Each set of answers is [examples, width], or one row for all.
struct Lot {
  /// One of these two.
  std::optional<ArrayView<int>> classes;
  std::optional<ArrayView<double>> values;
  size_t width = 1;
  ArrayView<double> model;
  ArrayView<double> trivial;
  std::optional<ArrayView<double>> linear;
  /// Examples that share a number are one draw, in whichever lots they are.
  std::optional<ArrayView<int>> groups;

  void declare(Fields& f);
};

struct Comparison {
  Estimate model;
  Estimate trivial;
  std::optional<Estimate> linear;

  void declare(Fields& f);
};

/// `ClassScore` or `ValueScore` in src/data/score/types.ts, less what the host has already.
struct Score {
  int examples = 0;
  ByName<Comparison> metrics;
  std::optional<ClassReport> ofClasses;
  std::optional<ValueReport> ofValues;

  void declare(Fields& f);
};

class Scorer {
 public:
  /// Fails with `invalidData` unless each example has finite answers. Gives the lot's own accuracy, or its R².
  Result<double> add(const Lot& lot);
  /// Does a slice of the work. Gives the score of all the lots once it is finished.
  std::optional<Score> advance();

 private:
  data::Steps measure();

  size_t width_ = 1;
  size_t examples_ = 0;
  std::vector<int> classes_;
  std::vector<double> values_;
  std::vector<int> groups_;
  std::vector<double> model_;
  std::vector<double> trivial_;
  /// It is empty if some lot has none.
  std::vector<double> linear_;
  Score score_;
  data::Steps work_ = measure();
};

}  // namespace hg::score
