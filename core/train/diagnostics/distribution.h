// How a tensor's values are distributed.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/json.h"

namespace hg::doctor {

/// All but `nonFinite` describe the finite values.
struct Distribution {
  static constexpr int kBins = 32;

  int64_t count = 0;
  int64_t nonFinite = 0;
  double min = 0;
  double max = 0;
  double mean = 0;
  double deviation = 0;
  double norm = 0;
  /// Equal bins from min to max.
  std::vector<int> histogram = std::vector<int>(kBins);

  static Distribution of(std::span<const float> values);
  /// The largest magnitude, which is infinite if any value is not finite.
  double peak() const;
  /// The `Distribution` of src/base/types/doctor.ts.
  Json toJson() const;
};

/// Some examples of one tensor, each without its padding.
struct Sample {
  std::vector<std::span<const float>> rows;

  /// All their values, one row after another.
  std::vector<float> values() const;
  /// The root mean square, over the columns, of how much each differs from row to row.
  double variation() const;
};

/// Rounded to a few significant digits, for people to read.
double rounded(double value, int digits = 3);

}  // namespace hg::doctor
