// The columns in which copies are alike, and how much it tells that two examples agree in one.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "data/split/examples.h"

namespace hg::data {

/// The places that a value takes in a sorted sample of its column, from `low` up to `high`.
struct Places {
  uint16_t low;
  uint16_t high;
};

class Feature {
 public:
  Feature(std::span<const double> values, std::span<const int> codes) : values(values), codes(codes) {}

  bool isCoded() const { return values.empty(); }
  /// A code as a number, and NaN for a missing cell.
  [[gnu::always_inline]] double at(int row) const {
    if (!isCoded()) return values[row];
    return codes[row] < 0 ? NAN : static_cast<double>(codes[row]);
  }
  int sampleSize() const { return static_cast<int>(marginal().sorted.size()); }
  /// A missing cell takes the whole sample, since it could be anything.
  Places placesOf(int row) const;
  /// The share of the examples that have this one's value.
  double shareOf(int row) const;
  bool isConstant() const;
  double spread() const { return marginal().spread; }
  /// Whether the cells differ by no more than jitter or rounding would make them.
  bool areClose(int a, int b) const;
  /// Whether the cell has the column's middle value, as the zeros of a sparse one do.
  bool isUsual(int row) const;
  /// Whether it numbers the examples: always rising or falling, or whole numbers that fill their range and never
  /// repeat.
  bool isCounter() const;

  std::span<const double> values;
  std::span<const int> codes;

 private:
  struct Marginal {
    /// Without missing cells.
    std::vector<double> sorted;
    double missingShare = 0;
    /// The root mean square of the distances from the median.
    double spread = 0;
  };

  /// Made on first use, since most columns of a wide table are never asked.
  const Marginal& marginal() const;

  mutable std::optional<Marginal> marginal_;
};

struct Features {
  std::vector<Feature> inputs;
  /// Dates and counters among the inputs, in which a copy may differ.
  std::vector<Feature> stamps;
  std::optional<Feature> target;
};

Features featuresOf(const Examples& examples);

}  // namespace hg::data
