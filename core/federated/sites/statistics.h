// Pools the sites' means and deviations through sums alone, so that it works under secure aggregation too.
#pragma once

#include <array>
#include <cmath>
#include <span>

#include "data/pipeline/declared.h"

namespace hg::sites {

/// A count, a mean, and the sum of squares about it.
struct Moments {
  double count = 0;
  double mean = 0;
  double squares = 0;

  double deviation() const { return squares > 0 ? std::sqrt(squares / count) : 0; }
};

/// A count, then a sum and a sum of squares as digits of 40 bits. The digits of 8,192 sites add up with no rounding.
/// Plain sums would lose the deviation of any column whose mean is far above it, as that of timestamps is.
constexpr int kSumDigits = 7;
constexpr int kSquareDigits = 13;
constexpr int kCarriedLength = 1 + kSumDigits + kSquareDigits;
using CarriedMoments = std::array<double, kCarriedLength>;

/// All zeros for figures too large to carry, from about 1e36.
CarriedMoments carry(const Moments& moments);
/// The moments of all the values together. Sums that no values could give count as no values.
Moments pool(std::span<const double, kCarriedLength> sums);
/// Whether `carry` could have given this.
bool isCarried(std::span<const double, kCarriedLength> sums);

using data::DeclaredRange;

/// The count, sum and sum of squares of values that are clamped to the range and mapped to -1..1. One value moves each
/// by at most 1.
constexpr int kBoundedLength = 3;
using BoundedSums = std::array<double, kBoundedLength>;
BoundedSums boundedSums(std::span<const double> values, DeclaredRange range);
/// The moments from such sums, each with noise of this deviation. Where that drowns them, it gives no values.
Moments poolBounded(std::span<const double, kBoundedLength> sums, DeclaredRange range, double noise);

}  // namespace hg::sites
