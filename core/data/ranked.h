// One sort of examples by a number, since each use of std::sort adds kilobytes to a module.
#pragma once

#include <algorithm>
#include <vector>

namespace hg {

struct Ranked {
  double value;
  int example;
};

/// Ties keep the order of their examples. No value may be NaN.
inline void sortFalling(std::vector<Ranked>& items) {
  const auto isBefore = [](const Ranked& a, const Ranked& b) {
    return a.value != b.value ? a.value > b.value : a.example < b.example;
  };
  if (!std::ranges::is_sorted(items, isBefore)) std::ranges::sort(items, isBefore);
}

}  // namespace hg
