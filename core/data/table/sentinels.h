// Finds the numbers that stand for a missing value, such as -999, and the range of the real ones.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace hg::sheet {

/// What else is known of a column.
struct SentinelHints {
  /// Prices end in nines, and a debit of 500 may come every month.
  bool isMoney = false;
  /// Numbers that the user says are real.
  std::vector<double> real;
};

/// A sentinel is a number that someone would choose as a code, at one end of the values and far from all the rest.
/// Zero and round maxima never are. NaN is passed over.
std::vector<double> findSentinels(std::span<const double> values, const SentinelHints& hints);

/// The least and the most, but for a hundredth at each end, rounded outwards to one digit.
std::optional<std::array<double, 2>> usualRange(std::span<const double> values);

}  // namespace hg::sheet
