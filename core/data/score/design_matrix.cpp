#include "data/score/design_matrix.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace hg::score {
namespace {

/// A column is sparse if at most one value in this many is not zero.
constexpr size_t kSparseShare = 4;

using Lanes = std::array<double, kBlockRows>;

/// Adds each of `count` columns of a block, times its weight, to the rows' sums.
[[gnu::flatten, gnu::noinline]] void addWeighted(double* sums, const double* columns, const double* weights,
                                                 size_t count) {
  Lanes lanes;
#pragma clang loop unroll(full)
  for (size_t r = 0; r < kBlockRows; ++r) lanes[r] = sums[r];
  for (const double* end = weights + count; weights != end; ++weights, columns += kBlockRows) {
#pragma clang loop unroll(full)
    for (size_t r = 0; r < kBlockRows; ++r) lanes[r] += *weights * columns[r];
  }
#pragma clang loop unroll(full)
  for (size_t r = 0; r < kBlockRows; ++r) sums[r] = lanes[r];
}

/// Adds to the sum of each of `count` columns its product with the rows' factors.
[[gnu::flatten, gnu::noinline]] void addProducts(double* sums, const double* x, const double* factors, size_t count) {
  static_assert(kBlockRows == 8);
  const Lanes f{factors[0], factors[1], factors[2], factors[3], factors[4], factors[5], factors[6], factors[7]};
  for (const double* end = sums + count; sums != end; ++sums, x += kBlockRows) {
    *sums += (((f[0] * x[0]) + (f[1] * x[1])) + ((f[2] * x[2]) + (f[3] * x[3]))) +
             (((f[4] * x[4]) + (f[5] * x[5])) + ((f[6] * x[6]) + (f[7] * x[7])));
  }
}

[[gnu::noinline]] void widen(double* to, const float* from, size_t columns) {
  for (; columns > 0; --columns, to += kBlockRows, from += kBlockRows) {
#pragma clang loop unroll(full)
    for (size_t r = 0; r < kBlockRows; ++r) to[r] = from[r];
  }
}

}  // namespace

[[gnu::flatten]] Scaling Scaling::of(std::span<const float> values, size_t width) {
  const size_t rows = values.size() / width;
  Scaling scaling{std::vector<double>(width), std::vector<double>(width)};
  auto& [mean, deviation] = scaling;
  for (const float* row = values.data(); row < values.data() + values.size(); row += width) {
    for (size_t j = 0; j < width; ++j) mean[j] += row[j];
  }
  for (double& sum : mean) sum /= static_cast<double>(rows);
  for (const float* row = values.data(); row < values.data() + values.size(); row += width) {
    for (size_t j = 0; j < width; ++j) deviation[j] += (row[j] - mean[j]) * (row[j] - mean[j]);
  }
  for (size_t j = 0; j < width; ++j) {
    deviation[j] = std::sqrt(deviation[j] / static_cast<double>(rows));
    if (deviation[j] <= 1e-9 * std::abs(mean[j])) deviation[j] = 1;
  }
  return scaling;
}

void DesignMatrix::choose(std::span<const float> x) {
  std::vector<size_t> filled(features_);
  for (const float* row = x.data(); row < x.data() + x.size(); row += features_) {
    for (size_t j = 0; j < features_; ++j) filled[j] += row[j] != 0 ? 1 : 0;
  }
  for (const bool isDense : {true, false}) {
    for (size_t j = 0; j < features_; ++j) {
      if ((filled[j] * kSparseShare > rows_) == isDense) order_.push_back(j);
    }
    if (isDense) denseCount_ = order_.size();
  }
}

DesignMatrix::DesignMatrix(std::span<const float> x, size_t features)
    : features_(features), rows_(x.size() / features), scaling_(Scaling::of(x, features)) {
  choose(x);
  const size_t blocks = (rows_ + kBlockRows - 1) / kBlockRows;
  dense_ = std::vector<float>(blocks * denseCount_ * kBlockRows);
  wide_.resize(denseCount_ * kBlockRows);
  for (size_t row = 0; row < rows_; ++row) {
    const size_t lane = row % kBlockRows;
    if (lane == 0) starts_.push_back(entries_.size());
    const float* from = &x[row * features_];
    for (size_t i = 0; i < features_; ++i) {
      const size_t j = order_[i];
      if (i < denseCount_) {
        dense_[((row - lane) * denseCount_) + (i * kBlockRows) + lane] =
            static_cast<float>((from[j] - scaling_.mean[j]) / scaling_.deviation[j]);
      } else if (from[j] != 0) {
        entries_.push_back(
            {static_cast<uint32_t>((i * kBlockRows) + lane), static_cast<float>(from[j] / scaling_.deviation[j])});
      }
    }
  }
  starts_.push_back(entries_.size());
}

std::span<const DesignMatrix::Entry> DesignMatrix::entriesOf(size_t block) const {
  return {entries_.data() + starts_[block], entries_.data() + starts_[block + 1]};
}

void DesignMatrix::startPass(std::span<const double> parameters, size_t outputs, size_t summed) {
  summed_ = summed;
  weights_ = gradient_ = std::vector<double>(summed * (features_ + 1));
  for (size_t k = 0; k < summed; ++k) {
    double* weights = &weights_[k * (features_ + 1)];
    weights[features_] = parameters[(outputs * features_) + k];
    for (size_t i = 0; i < features_; ++i) {
      weights[i] = parameters[(k * features_) + order_[i]];
      if (i >= denseCount_) weights[features_] += weights[i] * zeroOf(order_[i]);
    }
  }
}

[[gnu::flatten]] void DesignMatrix::multiply(size_t block, std::span<double> answers) {
  block_ = block;
  widen(wide_.data(), dense_.data() + (block * denseCount_ * kBlockRows), denseCount_);
  for (size_t k = 0; k < summed_; ++k) {
    const double* weights = &weights_[k * (features_ + 1)];
    double* sums = &answers[k * kBlockRows];
    std::fill_n(sums, kBlockRows, weights[features_]);
    addWeighted(sums, wide_.data(), weights, denseCount_);
    for (const auto [place, value] : entriesOf(block)) sums[place % kBlockRows] += weights[place / kBlockRows] * value;
  }
}

[[gnu::flatten]] void DesignMatrix::addGradient(std::span<const double> errors) {
  for (size_t k = 0; k < summed_; ++k) {
    double* sums = &gradient_[k * (features_ + 1)];
    const double* factors = &errors[k * kBlockRows];
    addProducts(sums, wide_.data(), factors, denseCount_);
    for (const auto [place, value] : entriesOf(block_)) sums[place / kBlockRows] += factors[place % kBlockRows] * value;
    double total = 0;
    for (size_t r = 0; r < kBlockRows; ++r) total += factors[r];
    sums[features_] += total;
  }
}

void DesignMatrix::addGram(std::span<double> gram) {
  // The block in full, in the features' own order.
  std::vector<double> full(features_ * kBlockRows);
  const size_t lanes = std::min(kBlockRows, rows_ - (block_ * kBlockRows));
  for (size_t i = 0; i < features_; ++i) {
    double* column = &full[order_[i] * kBlockRows];
    if (i < denseCount_) std::copy_n(&wide_[i * kBlockRows], lanes, column);
    if (i >= denseCount_) std::fill_n(column, lanes, zeroOf(order_[i]));
  }
  for (const auto [place, value] : entriesOf(block_)) {
    full[(order_[place / kBlockRows] * kBlockRows) + (place % kBlockRows)] += value;
  }
  for (size_t j = 0; j < features_; ++j) addProducts(&gram[j * features_], full.data(), &full[j * kBlockRows], j + 1);
}

void DesignMatrix::finishPass(std::span<double> gradient, size_t outputs) const {
  for (size_t k = 0; k < summed_; ++k) {
    const double* sums = &gradient_[k * (features_ + 1)];
    gradient[(outputs * features_) + k] = sums[features_];
    for (size_t i = 0; i < features_; ++i) {
      gradient[(k * features_) + order_[i]] = sums[i] + (i < denseCount_ ? 0 : sums[features_] * zeroOf(order_[i]));
    }
  }
}

}  // namespace hg::score
