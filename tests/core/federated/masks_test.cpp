// Fixed point at its edges, and vectors that wrap.
#include "federated/masks.h"

#include <gmock/gmock.h>

#include <cmath>

#include "federated/fixed_point.h"

namespace hg::federated {
namespace {

using ::testing::ElementsAre;

TEST(FixedPoint, RoundsToTheNearestStep) {
  EXPECT_EQ(toNarrow(0x1.4p-24), 1U);
  EXPECT_EQ(toNarrow(-0x1.cp-24), -uint64_t{2});
  EXPECT_EQ(toNarrow(0x1p-26), 0U);
  EXPECT_EQ(toWide(0x1.cp-160), WideFixed{2});
  EXPECT_EQ(toWide(-0x1p-162), WideFixed{});
}

TEST(FixedPoint, RefusesWhatIsPastALimit) {
  for (const double sign : {1.0, -1.0}) {
    EXPECT_FALSE(toNarrow(sign * std::nextafter(kNarrowLimit, INFINITY)));
    EXPECT_FALSE(toWide(sign * std::nextafter(kWideLimit, INFINITY)));
  }
  EXPECT_FALSE(toNarrow(NAN));
  EXPECT_FALSE(toWide(NAN));
}

TEST(FixedPoint, AWideSumRoundsAsADoubleSumDoes) {
  // Mantissas with all 53 bits in use, at every pair of scales, so that each carry and each rounding is met.
  for (int first = -100; first < 214; first += 3) {
    for (int second = -100; second < 214; second += 7) {
      const double a = std::ldexp(1 + std::abs(std::sin(first * 31.0 + second)), first);
      const double b = std::ldexp(second % 2 == 0 ? 1 + std::abs(std::cos(first + second)) : -1.0, second);
      ASSERT_EQ(fromWide(addWide(toWide(a).value(), toWide(b).value())), a + b) << first << " " << second;
    }
  }
}

TEST(Masks, TheLargestValuesOf255MembersDoNotWrap) {
  const MaskedShape shape{2, 2};
  const auto one = encodeContribution(shape, 0x1p24, std::vector{128.F, -128.F}, std::vector{kWideLimit, -kWideLimit});
  std::vector<uint64_t> total(maskedWords(shape));
  for (int i = 0; i < 255; ++i) addMasked(shape, total, one.value());
  const UnmaskedSum sum = decodeSum(shape, total, 255).value();
  EXPECT_EQ(sum.weight, 255 * 0x1p24);
  EXPECT_THAT(sum.update, ElementsAre(255 * kNarrowLimit, -255 * kNarrowLimit));
  EXPECT_THAT(sum.sums, ElementsAre(255 * kWideLimit, -255 * kWideLimit));
}

TEST(Masks, AMaskCancelsWhateverItCarries) {
  const MaskedShape shape{1, 1};
  const auto plain = encodeContribution(shape, 2, std::vector{-0.5F}, std::vector{1e-12}).value();
  for (const uint64_t word : {uint64_t{1}, uint64_t{1} << 63U, ~uint64_t{0}}) {
    const std::vector<uint64_t> mask(plain.size(), word);
    std::vector<uint64_t> total = plain;
    addMasked(shape, total, mask);
    EXPECT_FALSE(decodeSum(shape, total, 1));
    subtractMasked(shape, total, mask);
    EXPECT_EQ(total, plain);
  }
}

TEST(Masks, SumsThatAreAllZeroAreNoContribution) {
  EXPECT_FALSE(encodeContribution({0, 2}, 5, {}, std::vector{0.0, 0.0}));
  EXPECT_TRUE(encodeContribution({0, 2}, 0, {}, std::vector{0.0, 1.0}));
}

}  // namespace
}  // namespace hg::federated
