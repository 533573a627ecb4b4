// The choice of a round's members, and the edges of the running sum and the strategies.
#include "federated/round.h"

#include <gtest/gtest.h>

#include <cstring>
#include <set>
#include <utility>
#include <vector>

#include "federated/aggregate.h"
#include "federated/strategy.h"

namespace hg::federated {
namespace {

using Ids = std::vector<int>;

TEST(Round, ChoosesEachCandidateEquallyOften) {
  std::vector<int> times(10);
  for (int round = 0; round < 2000; ++round) {
    const Ids chosen = chooseMembers({0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, 3, 1, round, 0);
    ASSERT_EQ(std::set(chosen.begin(), chosen.end()).size(), 3U);
    for (const int member : chosen) ++times[member];
  }
  // Four standard deviations.
  for (const int count : times) EXPECT_NEAR(count, 600, 82);
}

TEST(Round, NeverLetsTwoSumsPartlyOverlap) {
  EXPECT_EQ(chooseSafeGroup({1, 2, 3, 4, 5}, {{1, 2, 3, 4}}, 3), (Ids{1, 2, 3, 4}));
  EXPECT_EQ(chooseSafeGroup({1, 2, 3, 5}, {{1, 2, 3, 4}}, 3), Ids{5});
  EXPECT_EQ(chooseSafeGroup({1, 2, 3, 4, 5, 6, 7}, {{1, 2, 3, 4}}, 3), (Ids{5, 6, 7}));
  EXPECT_EQ(chooseSafeGroup({1, 2, 4, 5, 6}, {{1, 2, 3}, {4, 5, 6}}, 3), (Ids{4, 5, 6}));
}

TEST(Round, AddsAContributionAtAnyAddressWithoutLosingSmallOnes) {
  RoundSum sum({.update = 1, .sums = 0, .maxExamples = 1 << 24});
  for (const auto& [weight, change] : {std::pair{0x1p24, 1.0F}, {1, 0.25F}, {0x1p24, -1.0F}}) {
    std::vector<uint8_t> bytes(13);
    std::memcpy(&bytes[1], &weight, sizeof weight);
    std::memcpy(&bytes[9], &change, sizeof change);
    ASSERT_TRUE(sum.add(std::span(bytes).subspan(1)));
  }
  const RoundTotal total = std::move(sum).finish();
  EXPECT_EQ(total.update, std::vector{0.25});
  EXPECT_EQ(total.divisor, 0x1p25 + 1);
}

TEST(Round, RefusesASumThatWouldSpoilTheWeights) {
  const std::vector<WeightStretch> layout{{1}};
  const auto after = [&](double total, double divisor) {
    return applyRound({}, {std::vector{1.0F}}, layout, std::vector{total}, divisor, 1);
  };
  EXPECT_EQ(after(6, 2)->values, std::vector{4.0F});
  EXPECT_FALSE(after(1e39, 1));
  EXPECT_FALSE(after(1, 0));
  EXPECT_FALSE(after(1, -1));
}

}  // namespace
}  // namespace hg::federated
