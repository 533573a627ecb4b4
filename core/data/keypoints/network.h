// The default network: a small hourglass that gives each joint a heat map of logits, at a quarter of the input's size.
#pragma once

#include "base/json.h"
#include "data/keypoints/point.h"

namespace hg::keypoints {

/// The input's pixels along one side of a heat map's cell.
constexpr int kStride = 4;

Json heatMapNetwork(Extent input, int joints);
/// The options of `fit` for so many training images.
Json fitFor(int images);

}  // namespace hg::keypoints
