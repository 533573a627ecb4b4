// How far predicted joints are from the labelled ones, and what the baselines learn from.
#pragma once

#include <span>
#include <vector>

#include "data/keypoints/augment.h"
#include "data/keypoints/point.h"
#include "data/score/estimate.h"

namespace hg::keypoints {

/// A joint counts as found within this share of the picture's width.
constexpr double kNear = 0.05;

/// A figure is NaN where the pictures cannot tell.
struct Accuracy {
  score::Estimate meanError;
  score::Estimate within;
  int points = 0;
};

struct PoseScore {
  Accuracy all;
  std::vector<Accuracy> joints;
  /// Each one's mean error.
  std::vector<double> pictures;
};

/// `aspects` is each picture's height over its width.
PoseScore scorePoses(std::span<const Point> actual, std::span<const Point> predicted, std::span<const float> aspects);

/// Each distance as a share of its picture's width, or NaN for an unknown joint. `aspects` is height over width.
std::vector<float> measureErrors(std::span<const Point> actual, std::span<const Point> predicted,
                                 std::span<const float> aspects);

/// Sums up errors of [pictures, joints]. The intervals count pictures, whose joints tend to be wrong together.
Accuracy summarize(std::span<const float> errors, int joints);

/// The points, with each unknown one at its joint's mean, or else in the middle.
std::vector<Point> fillUnknown(std::span<const Point> points, int joints);

/// The mean colour of each block of 8 by 8 pixels, from 0 to 1. Saved baselines depend on this rule.
std::vector<float> thumbnail(const Picture& picture);

}  // namespace hg::keypoints
