// Permutation importance: how much a model's loss rises when one input is shuffled among the examples.
//
// A pass of the model costs as much as the table is wide, so a pass for each column would be quadratic. Past some
// hundreds of columns, runs of them are shuffled together, and the runs that matter most are cut down to single
// columns.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/schema.h"
#include "base/typed_array.h"
#include "data/score/estimate.h"
#include "data/score/metrics.h"
#include "data/steps.h"

namespace hg::score {

struct ImportancePlan {
  std::vector<std::string> names;
  /// The stretch of an example's values that each input takes, in order.
  std::vector<int> widths;
  /// One of these two. Values are as the network gives them.
  std::optional<ArrayView<int>> classes;
  std::optional<ArrayView<double>> values;
  std::optional<ArrayView<int>> groups;

  void declare(Fields& f);
};

struct Importance {
  std::string name;
  Estimate rise;

  void declare(Fields& f);
};

/// The inputs that the model is to answer next, or else the rise in log loss or in squared error, largest first.
struct ImportanceStep {
  std::optional<ArrayView<float>> x;
  std::optional<std::vector<Importance>> importance;

  void declare(Fields& f);
};

class ImportanceSearch {
 public:
  /// Gives the rows that it uses.
  TypedArray<int> start(const ImportancePlan& plan);
  /// Takes the inputs of those rows at first, and from then on the model's answers.
  Result<ImportanceStep> advance(ArrayView<float> given);

 private:
  /// The inputs from `first` up to `end`.
  struct Run {
    int first = 0;
    int end = 0;
    Estimate rise = {};
  };

  data::Steps search();
  data::Steps measure(Run& run);
  void copyInputs(const Run& run, std::span<const int> order);
  int width() const { return offsets_.back(); }

  std::vector<std::string> names_;
  std::vector<int> offsets_;
  int rows_ = 0;
  std::vector<int> classes_;
  std::vector<double> values_;
  std::vector<int> groups_;
  /// The first keeps the rows as they are.
  std::vector<std::vector<int>> orders_;

  std::vector<float> x_;
  std::vector<float> shuffled_;
  /// Each row's loss with nothing shuffled, and in the latest pass.
  std::vector<double> before_;
  std::vector<double> losses_;
  int passes_ = 0;
  std::vector<Importance> found_;
  data::Steps work_;
};

}  // namespace hg::score
