// The Gaussian mechanism for a few statistics, in double precision.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hg::privacy {

/// Adds normal noise of `deviation` to each value, from two of the `entropy` words each. Results are rounded to a
/// power of two near a thousandth of the deviation, since the last bits of a floating-point sum betray its terms.
std::vector<double> withNoise(std::span<const double> values, double deviation, std::span<const uint64_t> entropy);

}  // namespace hg::privacy
