// Heat maps, augmentation and the score of keypoints.
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "data/keypoints/augment.h"
#include "data/keypoints/heat_maps.h"
#include "data/keypoints/score.h"

namespace hg::keypoints {
namespace {

constexpr Extent kMap{20, 16};

Peak roundTrip(Point point) {
  std::vector<float> map;
  appendHeatMaps({&point, 1}, kMap, map);
  for (float& value : map) value = std::log(value + 1e-20F);
  return findPeaks(map, kMap)[0];
}

TEST(Keypoints, DecodesATargetToAFractionOfACellEvenAtTheEdge) {
  for (const Point point : {Point{0.337F, 0.712F}, Point{0.5, 0.5}, Point{0.004F, 0.99F}, Point{1, 0}}) {
    const Peak peak = roundTrip(point);
    EXPECT_NEAR(peak.point.x, point.x, 1e-4);
    EXPECT_NEAR(peak.point.y, point.y, 1e-4);
    EXPECT_GT(peak.confidence, 0.9);
  }
}

TEST(Keypoints, MasksAnUnknownJointAndDoubtsOneOutside) {
  std::vector<float> maps;
  appendHeatMaps(std::vector{Point{}, Point{0.2F, 0.3F}}, kMap, maps);
  std::vector<float> sums(2);
  for (size_t i = 0; i < maps.size(); ++i) sums[i % 2] += maps[i];
  EXPECT_EQ(sums[0], 0);
  EXPECT_NEAR(sums[1], 1, 1e-5);
  EXPECT_LT(roundTrip({1.2F, 0.5}).confidence, 0.05);
}

TEST(Keypoints, FindsTwinsByName) {
  using Names = std::vector<std::string>;
  EXPECT_EQ(mirrorTwins(Names{"nose", "Left Hand", "right_hand", "lEye", "rEye", "ear.R", "ear.L"}),
            (std::vector{0, 2, 1, 4, 3, 6, 5}));
  EXPECT_TRUE(mirrorTwins(Names{"nose", "left_hand"}).empty());
}

TEST(Keypoints, MovesPointsWithThePicture) {
  // A square whose centre is at (26, 14) of 64 by 32.
  std::vector<uint8_t> pixels(size_t{3} * 64 * 32);
  for (size_t i = 0; i < 16; ++i) pixels[3 * (((12 + (i / 4)) * 64) + 24 + (i % 4))] = 255;
  const std::vector<Point> joints{{26.0F / 64, 14.0F / 32}, {}};
  int mirrored = 0;
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed, RandomUse::streams, 0);
    std::vector<uint8_t> out;
    const std::vector<Point> moved =
        appendVariant({{64, 32}, pixels}, joints, {90, 0.3, 0.1, 0, {1, 0}}, random, {48, 40}, out);
    ASSERT_NE(moved[0].isKnown(), moved[1].isKnown());
    mirrored += moved[1].isKnown() ? 1 : 0;
    double x = 0;
    double y = 0;
    double mass = 0;
    for (size_t i = 0; i < out.size() / 3; ++i) {
      const size_t row = i / 48;
      x += out[3 * i] * (static_cast<double>(i % 48) + 0.5);
      y += out[3 * i] * (static_cast<double>(row) + 0.5);
      mass += out[3 * i];
    }
    const Point point = moved[moved[1].isKnown() ? 1 : 0];
    EXPECT_NEAR(x / mass, point.x * 48, 0.15);
    EXPECT_NEAR(y / mass, point.y * 40, 0.15);
  }
  EXPECT_GT(mirrored, 3);
  EXPECT_LT(mirrored, 17);
}

TEST(Keypoints, ScoresVisibleJointsAsSharesOfTheWidth) {
  const std::vector<Point> actual{{0, 0}, {}, {0, 0}, {}, {0, 0}, {}};
  const std::vector<Point> predicted{{0.03F, 0}, {1, 1}, {0, 0.08F}, {1, 1}, {0.11F, 0}, {1, 1}};
  const Accuracy accuracy = summarize(measureErrors(actual, predicted, std::vector<float>(3, 0.5)), 2);
  EXPECT_EQ(accuracy.points, 3);
  EXPECT_NEAR(accuracy.meanError.value, 0.06, 1e-6);
  // Student's t of 4.303 times a standard error of 0.02517, and Wilson's interval for 2 of 3.
  EXPECT_NEAR(accuracy.meanError.high, 0.1683, 2e-3);
  EXPECT_NEAR(accuracy.within.value, 2.0 / 3, 1e-9);
  EXPECT_NEAR(accuracy.within.low, 0.2077, 1e-3);
  EXPECT_NEAR(accuracy.within.high, 0.9385, 1e-3);
}

}  // namespace
}  // namespace hg::keypoints
