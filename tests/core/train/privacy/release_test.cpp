#include "train/privacy/release.h"

#include <gtest/gtest.h>

#include <cmath>

#include "base/random.h"

namespace hg::privacy {
namespace {

TEST(Release, NoiseIsNormalAndOnAGrid) {
  constexpr int kCount = 100000;
  Random random(1, RandomUse::shuffle, 0);
  std::vector<uint64_t> entropy(size_t{2} * kCount);
  for (uint64_t& word : entropy) word = random.next();

  double sum = 0;
  double squares = 0;
  int beyondTwo = 0;
  for (const double value : withNoise(std::vector<double>(kCount, 0.1), 3, entropy)) {
    ASSERT_EQ(value * 512, std::round(value * 512));
    const double z = (value - 0.1) / 3;
    sum += z;
    squares += z * z;
    beyondTwo += std::abs(z) > 2 ? 1 : 0;
  }
  EXPECT_NEAR(sum / kCount, 0, 0.015);
  EXPECT_NEAR(squares / kCount, 1, 0.02);
  EXPECT_NEAR(beyondTwo / double{kCount}, 0.0455, 0.003);
}

}  // namespace
}  // namespace hg::privacy
