// Makes new examples from a labelled picture: turned, scaled, moved, mirrored and relit, with its points moved alike.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/random.h"
#include "data/keypoints/point.h"

namespace hg::keypoints {

/// RGB bytes, row by row.
struct Picture {
  Extent extent;
  std::span<const uint8_t> pixels;
};

/// The most that each change may be, in either direction.
struct Variety {
  double degrees = 0;
  /// 0.2 scales by 1 / 1.2 to 1.2.
  double zoom = 0;
  /// A share of the picture.
  double shift = 0;
  /// A share of the brightness, the contrast and each colour.
  double light = 0;
  /// The joint that each becomes in a mirror. Empty if pictures are never mirrored.
  std::vector<int> mirror = {};

  void declare(Fields& f) {
    f.requireAll();
    f.add("degrees", degrees);
    f.add("zoom", zoom);
    f.add("shift", shift);
    f.add("light", light);
    f.add("mirror", mirror);
  }
};

/// Each joint's twin by name, as "left_hand" and "right_hand" or "lEye" and "rEye"; a joint with no side is its own.
/// Empty if a joint with a side has no twin.
std::vector<int> mirrorTwins(std::span<const std::string> joints);

/// Appends a random variant of the picture to `out`, at `extent`. Gives its points, of which some may now lie outside.
std::vector<Point> appendVariant(const Picture& picture, std::span<const Point> joints, const Variety& variety,
                                 Random& random, Extent extent, std::vector<uint8_t>& out);

}  // namespace hg::keypoints
