// Simplified indices keep their values, and the divisions of common views cancel.
#include "compile/index.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/random.h"

namespace hg {
namespace {

TEST(Index, KeepsItsValueThroughRandomArithmetic) {
  Random random(1, RandomUse::weights, 0);
  for (int trial = 0; trial < 2000; trial++) {
    Indices indices;
    std::vector<int64_t> values;
    std::vector<std::pair<Index, int64_t>> pool;
    for (int i = 0; i < 3; i++) {
      const int size = 2 + random.below(12);
      pool.emplace_back(indices.variable(size), values.emplace_back(random.below(size)));
    }
    for (int i = 0; i < 8; i++) {
      const auto [a, x] = pool[random.below(sizeOf(pool))];
      const auto [b, y] = pool[random.below(sizeOf(pool))];
      const int64_t n = 1 + random.below(12);
      const auto down = static_cast<int64_t>(std::floor(static_cast<double>(x) / static_cast<double>(n)));
      const std::vector<std::pair<Index, int64_t>> results = {
          {(a * n) + b, (x * n) + y},
          {a - b + n, x - y + n},
          {indices.quotient(a, n), down},
          {indices.remainder(a, n), x - (down * n)},
          {indices.confine(a, n), std::clamp<int64_t>(x, 0, n - 1)}};
      const auto& [index, value] = pool.emplace_back(results[random.below(sizeOf(results))]);
      ASSERT_EQ(indices.substitute(
                    index, [&](int atom) { return Index(values[atom]); }, 0),
                Index(value))
          << indices.print(index);
      ASSERT_LE(indices.range(index).low, value);
      ASSERT_GE(indices.range(index).high, value);
    }
  }
}

TEST(Index, RecoversCoordinatesFromAFlatPosition) {
  Indices indices;
  const std::vector<Index> at = {indices.variable(5), indices.variable(6) + indices.variable(2),
                                 Index(2) - indices.variable(3)};
  EXPECT_EQ(indices.coordinates(flatten(at, {5, 7, 3}), {5, 7, 3}), at);
}

TEST(Index, SeesThatLanesStayTogetherThroughADivision) {
  Indices indices;
  const Index lane = indices.variable(4);
  const Index column = (indices.variable(100) * 4) + lane;
  EXPECT_EQ(indices.movement(indices.quotient(column, 32), lane), Movement::still);
  EXPECT_EQ(indices.movement(indices.remainder(column, 32), lane), Movement::contiguous);
  EXPECT_EQ(indices.movement(indices.remainder(column, 30), lane), Movement::scattered);
}

}  // namespace
}  // namespace hg
