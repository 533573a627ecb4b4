// The two products of a linear fit. Each takes a block of [count, kLanes], and loads a weight once for all its lanes.
#pragma once

#include <cstddef>

namespace hg::score {

inline constexpr size_t kLanes = 8;

/// For each of `rows` rows of `weights`, which lie `stride` apart, adds the block's weighted sum to its kLanes `sums`.
void addWeighted(double* sums, const double* block, size_t count, const double* weights, size_t rows, size_t stride);

/// For each of `rows` sets of kLanes `factors`, adds their products with the block to a row of `sums`.
void addProducts(double* sums, size_t stride, const double* block, size_t count, const double* factors, size_t rows);

}  // namespace hg::score
