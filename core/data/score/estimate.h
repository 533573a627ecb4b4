// 95% intervals by the delta method: a figure's variance comes from each example's influence on it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "base/schema.h"

namespace hg::score {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

struct Estimate {
  double value = kUnknown;
  double low = kUnknown;
  double high = kUnknown;

  void declare(Fields& f) {
    f.requireAll();
    f.add("value", value);
    f.add("low", low);
    f.add("high", high);
  }
};

/// How uncertain a figure is.
struct Spread {
  double variance = kUnknown;
  /// The independent examples or groups behind it.
  int units = 0;

  /// Student's t at 97.5%.
  double quantile() const {
    constexpr std::array kFirst{12.706, 4.303, 3.182, 2.776, 2.571};
    if (units < 2) return kUnknown;
    const double freedom = units - 1;
    return units <= 6 ? kFirst[units - 2] : 1.96 + (2.372 / freedom) + (3.2 / (freedom * freedom));
  }
};

/// `influences` sum to 0. Those of a group are added up first; with no `groups`, each example stands alone.
inline Spread spreadOf(std::span<const double> influences, std::span<const int> groups) {
  std::vector<double> sums;
  if (!groups.empty()) {
    std::vector<int> places(std::ranges::max(groups) + 1, -1);
    for (size_t i = 0; i < groups.size(); ++i) {
      int& place = places[groups[i]];
      if (place < 0) {
        place = static_cast<int>(sums.size());
        sums.push_back(0);
      }
      sums[place] += influences[i];
    }
    influences = sums;
  }
  double squares = 0;
  for (const double influence : influences) squares += influence * influence;
  const int units = static_cast<int>(influences.size());
  return {units > 1 ? squares * units / (units - 1) : kUnknown, units};
}

/// Wilson's interval, for as many trials as would give this variance. A share of 0 or 1 shows none, and takes `trials`.
inline Estimate shareEstimate(double share, Spread spread, double trials) {
  constexpr double kNothing = 1e-12;
  if (spread.units < 2) return {share};
  const double binomial = share * (1 - share);
  if (binomial > kNothing && spread.variance < kNothing * kNothing) return {share, share, share};
  const double count = binomial > kNothing ? binomial / spread.variance : std::min<double>(trials, spread.units);
  const double quantile = binomial > kNothing ? spread.quantile() : 1.96;
  const double pull = quantile * quantile / count;
  const double middle = (share + (pull / 2)) / (1 + pull);
  const double reach = std::sqrt(pull * (std::max(binomial, 0.0) + (pull / 4))) / (1 + pull);
  return {share, std::clamp(middle - reach, 0.0, share), std::max(share, std::min(middle + reach, 1.0))};
}

/// For a figure that cannot be negative. Its interval is even on a log scale.
inline Estimate sizeEstimate(double size, Spread spread) {
  if (size == 0) return {0, 0, 0};
  const double factor = std::exp(spread.quantile() * std::sqrt(spread.variance) / size);
  return {size, size / factor, size * factor};
}

}  // namespace hg::score
