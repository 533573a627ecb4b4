// Finds the numbers that stand for a missing value, such as -999, and the range of the real ones.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "base/shape.h"

namespace hg::sheet {

/// The outermost different values at one end of a column, from the outside in. NaN is passed over.
class Tail {
 public:
  struct Tally {
    double value = 0;
    int count = 0;
  };

  /// `side` is -1 for the low end, and 1 for the high one.
  Tail(std::span<const double> values, double side);

  int size() const { return size_; }
  double side() const { return side_; }
  const Tally& operator[](int depth) const { return tallies_[depth]; }

 private:
  static constexpr int kLength = 16;

  /// Gives how far out a later value must lie to count.
  double add(double value);

  std::array<Tally, kLength> tallies_{};
  int size_ = 0;
  double side_;
};

struct Extremes {
  explicit Extremes(std::span<const double> values) : low(values, -1), high(values, 1), rows(sizeOf(values)) {}

  Tail low;
  Tail high;
  int rows;
};

/// What else is known of a column.
struct SentinelHints {
  /// Prices end in nines, and a debit of 500 may come every month.
  bool isMoney = false;
  /// Numbers that the user says are real.
  std::vector<double> real;
};

/// A sentinel is a number that someone would choose as a code, at one end of the values and far from all the rest.
/// Zero and round maxima never are.
std::vector<double> findSentinels(const Extremes& extremes, const SentinelHints& hints);

/// The least and the most, but for a hundredth at each end, rounded outwards to one digit.
std::optional<std::array<double, 2>> usualRange(const Extremes& extremes);

}  // namespace hg::sheet
