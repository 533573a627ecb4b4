#include "data/score/design_matrix.h"

#include <algorithm>
#include <cmath>

namespace hg::score {
namespace {

/// A column is sparse if at most one value in this many is not zero.
constexpr size_t kSparseShare = 4;

[[gnu::noinline]] void widen(double* to, const float* from, size_t columns) {
  for (; columns > 0; --columns, to += kLanes, from += kLanes) {
#pragma clang loop unroll(full)
    for (size_t r = 0; r < kLanes; ++r) to[r] = from[r];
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
  const size_t blocks = (rows_ + kLanes - 1) / kLanes;
  dense_ = std::vector<float>(blocks * denseCount_ * kLanes);
  wide_.resize(denseCount_ * kLanes);
  for (size_t row = 0; row < rows_; ++row) {
    const size_t lane = row % kLanes;
    if (lane == 0) starts_.push_back(entries_.size());
    const float* from = &x[row * features_];
    for (size_t i = 0; i < features_; ++i) {
      const size_t j = order_[i];
      if (i < denseCount_) {
        dense_[((row - lane) * denseCount_) + (i * kLanes) + lane] =
            static_cast<float>((from[j] - scaling_.mean[j]) / scaling_.deviation[j]);
      } else if (from[j] != 0) {
        entries_.push_back(
            {static_cast<uint32_t>((i * kLanes) + lane), static_cast<float>(from[j] / scaling_.deviation[j])});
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
  widen(wide_.data(), dense_.data() + (block * denseCount_ * kLanes), denseCount_);
  for (size_t k = 0; k < summed_; ++k) {
    const double* weights = &weights_[k * (features_ + 1)];
    double* sums = &answers[k * kLanes];
    std::fill_n(sums, kLanes, weights[features_]);
    for (const auto [place, value] : entriesOf(block)) sums[place % kLanes] += weights[place / kLanes] * value;
  }
  addWeighted(answers.data(), wide_.data(), denseCount_, weights_.data(), summed_, features_ + 1);
}

[[gnu::flatten]] void DesignMatrix::addGradient(std::span<const double> errors) {
  addProducts(gradient_.data(), features_ + 1, wide_.data(), denseCount_, errors.data(), summed_);
  for (size_t k = 0; k < summed_; ++k) {
    double* sums = &gradient_[k * (features_ + 1)];
    const double* factors = &errors[k * kLanes];
    for (const auto [place, value] : entriesOf(block_)) sums[place / kLanes] += factors[place % kLanes] * value;
    double total = 0;
    for (size_t r = 0; r < kLanes; ++r) total += factors[r];
    sums[features_] += total;
  }
}

void DesignMatrix::addGram(std::span<double> gram) {
  // The block in full, in the features' own order.
  std::vector<double> full(features_ * kLanes);
  const size_t lanes = std::min(kLanes, rows_ - (block_ * kLanes));
  for (size_t i = 0; i < features_; ++i) {
    double* column = &full[order_[i] * kLanes];
    if (i < denseCount_) std::copy_n(&wide_[i * kLanes], lanes, column);
    if (i >= denseCount_) std::fill_n(column, lanes, zeroOf(order_[i]));
  }
  for (const auto [place, value] : entriesOf(block_)) {
    full[(order_[place / kLanes] * kLanes) + (place % kLanes)] += value;
  }
  // Only the lower triangle is summed, in bands of rows.
  constexpr size_t kBand = 16;
  for (size_t first = 0; first < features_; first += kBand) {
    const size_t end = std::min(first + kBand, features_);
    addProducts(&gram[first * features_], features_, full.data(), end, &full[first * kLanes], end - first);
  }
  if (block_ + 1 < blocks()) return;
  for (size_t i = 0; i < features_; ++i) {
    for (size_t j = 0; j < i; ++j) gram[(j * features_) + i] = gram[(i * features_) + j];
  }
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
