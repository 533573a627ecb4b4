// The linear baseline: scikit-learn's LogisticRegression or Ridge, with its default penalty, on standardised inputs.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hg::score {

struct Linear {
  bool isClassifier = false;
  /// [outputs, features]
  std::vector<double> weights;
  std::vector<double> bias;

  /// Probabilities or values, for rows of features.
  std::vector<double> predict(std::span<const float> x) const;
};

/// The rows that the linear model is fitted to, spread evenly. None if the model would be too large to keep.
std::vector<int> linearSample(int rows, int features, int outputs);

/// Fits by L-BFGS, a slice of work at a time so that the host can breathe.
class LinearFit {
 public:
  /// `y` is [rows, outputs]; for a classifier each row is one-hot.
  LinearFit(std::vector<float> x, std::vector<float> y, size_t outputs, bool isClassifier);

  /// Does about `work` multiplications. Gives whether the fit is finished.
  bool advance(int64_t work);
  /// For inputs and targets in their own units.
  Linear result() const;

 private:
  using Vector = std::vector<double>;
  struct Scaling {
    Vector mean;
    Vector deviation;
  };
  /// Parameters are the weights, then the biases.
  struct Point {
    Vector parameters;
    Vector gradient;
    double loss = 0;
  };
  struct Pair {
    Vector move;
    Vector change;
  };

  static Scaling standardise(std::vector<float>& values, size_t width);
  /// The second of two classes mirrors the first, so its sums need not be taken.
  bool isBinary() const { return isClassifier_ && outputs_ == 2; }
  void addRow(size_t row);
  bool judgeTrial();
  void chooseDirection();

  std::vector<float> x_;
  std::vector<float> y_;
  size_t outputs_;
  size_t rows_;
  size_t features_;
  bool isClassifier_;
  Scaling inputs_;
  Scaling targets_;

  Point best_;
  /// The point being measured, whose sums hold the rows before `nextRow_`.
  Point trial_;
  size_t nextRow_ = 0;
  int trials_ = 0;
  Vector direction_;
  double stride_ = 1;
  std::vector<Pair> memory_;
  Vector answers_;
};

}  // namespace hg::score
