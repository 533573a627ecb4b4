// Fits the trivial and the linear model that every score stands beside, a slice of work at a time.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/schema.h"
#include "base/typed_array.h"
#include "data/score/linear.h"

namespace hg::score {

/// `y` holds a label for each row of a classifier, and otherwise `[rows, outputs]`.
struct TrainingTargets {
  ArrayView<float> y;
  int rows = 0;
  int features = 0;
  int outputs = 0;
  bool isClassifier = false;
  void declare(Fields& f);
};

struct BaselineStart {
  /// The rows whose inputs startLinear() takes. None if there is to be no linear model.
  TypedArray<int> sample;
  /// The class shares, or the mean of each output.
  std::vector<double> trivial;
  void declare(Fields& f);
};

struct LinearWeights {
  TypedArray<double> weights;
  TypedArray<double> bias;
  void declare(Fields& f);
};

class BaselineFit {
 public:
  Result<BaselineStart> start(const TrainingTargets& training);
  void startLinear(ArrayView<float> x);
  /// Does about `work` multiplications. Gives the model once it is finished.
  std::optional<LinearWeights> advanceLinear(int work);

 private:
  /// Of the sample. A class is one-hot.
  std::vector<float> targets_;
  int outputs_ = 0;
  bool isClassifier_ = false;
  std::optional<LinearFit> linear_;
};

}  // namespace hg::score
