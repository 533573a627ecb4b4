// Points as heat maps, and back. Maps are [height, width, joints], and each joint's is a distribution over the cells.
#pragma once

#include <span>
#include <vector>

#include "data/keypoints/point.h"

namespace hg::keypoints {

struct Peak {
  Point point;
  /// From 0 to 1: how much of the map lies at the peak, beside a target's.
  float confidence = 0;
};

/// Appends one picture's targets. A joint's map is a Gaussian that sums to 1. It is flat for a joint outside the
/// picture, and all zeros for an unknown one, which then adds nothing to a cross-entropy.
void appendHeatMaps(std::span<const Point> joints, Extent map, std::vector<float>& out);

/// Each joint's peak in one picture's logits, to a fraction of a cell. Saved models depend on this rule.
std::vector<Peak> findPeaks(std::span<const float> logits, Extent map);

}  // namespace hg::keypoints
