#include "train/holdout.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"

namespace hg {

Split splitRows(int rows, std::span<const int> strata, double share, uint64_t seed) {
  const auto classOf = [&](int row) { return strata.empty() ? 0 : static_cast<size_t>(strata[row]); };
  std::vector<int> sizes;
  for (int row = 0; row < rows; ++row) {
    sizes.resize(std::max(sizes.size(), classOf(row) + 1));
    sizes[classOf(row)] += 1;
  }

  // Rounding the running total, and not each class, gives every class its share to within one row and loses none.
  const int64_t wanted = std::clamp<int64_t>(std::llround(share * rows), 1, rows - 1);
  const auto heldAmong = [&](int64_t count) { return static_cast<int>(((count * wanted) + (rows / 2)) / rows); };
  std::vector<int> quotas;
  int before = 0;
  for (const int size : sizes) {
    quotas.push_back(heldAmong(before + size) - heldAmong(before));
    before += size;
  }
  // A class that is held out whole is never learned. Its last row stays if a class that was rounded down can spare one.
  for (size_t whole = 0, other = 0; whole < sizes.size(); ++whole) {
    if (quotas[whole] == 0 || quotas[whole] < sizes[whole]) continue;
    const auto canSpare = [&](size_t i) {
      return quotas[i] + 1 < sizes[i] && int64_t{quotas[i]} * rows <= sizes[i] * wanted;
    };
    while (other < sizes.size() && !canSpare(other)) ++other;
    if (other == sizes.size()) break;
    quotas[whole] -= 1;
    quotas[other] += 1;
  }

  // Selection sampling, within each class: every choice of that many of its rows is as likely as any other.
  Random random(seed, RandomUse::split, 0);
  Split split;
  for (int row = 0; row < rows; ++row) {
    int& quota = quotas[classOf(row)];
    const bool holds = random.below(sizes[classOf(row)]--) < quota;
    quota -= holds ? 1 : 0;
    (holds ? split.heldOut : split.kept).push_back(row);
  }
  return split;
}

}  // namespace hg
