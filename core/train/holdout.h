// Picks the rows that a fit validates on.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hg {

/// Row numbers, each list in ascending order.
struct Split {
  std::vector<int> kept;
  std::vector<int> heldOut;
};

/// Holds out a random share of at least 2 rows, and leaves a row on each side. Given each row's class, it holds out
/// that share of every class, as nearly as whole numbers allow.
Split splitRows(int rows, std::span<const int> strata, double share, uint64_t seed);

}  // namespace hg
