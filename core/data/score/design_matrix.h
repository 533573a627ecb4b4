// The standardised inputs of a linear model, laid out for many passes of products with its weights.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "data/score/blocks.h"

namespace hg::score {

struct Scaling {
  std::vector<double> mean;
  /// It is 1 for a constant column.
  std::vector<double> deviation;

  static Scaling of(std::span<const float> values, size_t width);
};

/// Rows go in blocks, as their lanes, and the last block is filled with zeros.
/// A column that is mostly zeros, as a one-hot one is, keeps only its other values. Centring would fill it, so its mean
/// is taken from the bias instead.
class DesignMatrix {
 public:
  DesignMatrix(std::span<const float> x, size_t features);

  const Scaling& scaling() const { return scaling_; }
  size_t blocks() const { return starts_.size() - 1; }
  /// The values that a pass multiplies, for each output.
  size_t values() const { return dense_.size() + entries_.size(); }

  /// Takes weights of [outputs, features] and then the biases. Only the first `summed` outputs take part.
  void startPass(std::span<const double> parameters, size_t outputs, size_t summed);
  /// Writes a block's answers, [summed, kLanes]. The next two calls are about the same block.
  void multiply(size_t block, std::span<double> answers);
  void addGradient(std::span<const double> errors);
  /// Adds to [features, features], which is whole once the last block has been added.
  void addGram(std::span<double> gram);
  /// Writes the sums of the pass, laid out as the parameters.
  void finishPass(std::span<double> gradient, size_t outputs) const;

 private:
  struct Entry {
    /// Its column in `order_`, times kLanes, plus the row in its block.
    uint32_t place;
    float value;
  };

  void choose(std::span<const float> x);
  /// What a zero of a column is, once it is standardised.
  double zeroOf(size_t feature) const { return -scaling_.mean[feature] / scaling_.deviation[feature]; }
  std::span<const Entry> entriesOf(size_t block) const;

  size_t features_;
  size_t rows_;
  Scaling scaling_;
  /// The features, with the dense ones first.
  std::vector<size_t> order_;
  size_t denseCount_ = 0;
  /// [blocks, denseCount_, kLanes]
  std::vector<float> dense_;
  std::vector<Entry> entries_;
  /// Each block's first entry, and then the end.
  std::vector<size_t> starts_;

  size_t summed_ = 0;
  /// Both are [summed_, features_ + 1], in `order_` and with the bias last.
  std::vector<double> weights_;
  std::vector<double> gradient_;
  size_t block_ = 0;
  /// The block's dense values, widened once for all the outputs.
  std::vector<double> wide_;
};

}  // namespace hg::score
