// The linear baseline: scikit-learn's LogisticRegression or Ridge, with its default penalty, on standardised inputs.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "data/score/design_matrix.h"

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
  LinearFit(std::span<const float> x, std::vector<float> y, size_t outputs, bool isClassifier);

  /// Does about `work` multiplications. Gives whether the fit is finished.
  bool advance(int64_t work);
  /// For inputs and targets in their own units.
  Linear result() const;

 private:
  using Vector = std::vector<double>;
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

  /// The second of two classes mirrors the first, so its sums need not be taken.
  bool isBinary() const { return isClassifier_ && outputs_ == 2; }
  size_t outputBlocks() const { return (outputs_ + kLanes - 1) / kLanes; }
  int mostTrials() const;
  /// Has the next pass take `gram_`, if that is likely to cost less than the passes that it spares.
  void considerGram();
  /// Turns a block's `answers_` into their errors, and adds up their loss.
  void findErrors(size_t block);
  void addBlock(size_t block);
  /// Measures a block of outputs of the trial point from `gram_` and `origin_`, with no look at the rows.
  void measureOutputs(size_t first);
  bool judgeTrial();
  void chooseDirection();

  std::vector<float> y_;
  size_t outputs_;
  size_t rows_;
  size_t features_;
  bool isClassifier_;
  DesignMatrix x_;
  Scaling targets_;

  Point best_;
  /// The point being measured, whose sums hold the blocks of rows or of outputs before `next_`.
  Point trial_;
  size_t next_ = 0;
  int trials_ = 0;
  Vector direction_;
  double stride_ = 1;
  std::vector<Pair> memory_;
  /// [outputs, kLanes]
  Vector answers_;
  /// Squared error is a quadratic, which the inputs' Gram matrix and the sums at one point decide.
  Vector gram_;
  std::optional<Point> origin_;
  /// From `origin_` to the trial point.
  Vector move_;
};

}  // namespace hg::score
