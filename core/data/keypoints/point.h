// A joint's place, and the size of a picture or a heat map.
#pragma once

#include <cmath>
#include <limits>

#include "base/schema.h"

namespace hg::keypoints {

/// From the top left corner. Unless a declaration says otherwise, as shares of the picture's width and height.
/// A list of points is [pictures, joints].
struct Point {
  float x = std::numeric_limits<float>::quiet_NaN();
  float y = std::numeric_limits<float>::quiet_NaN();

  /// False for a joint that is missing or hidden.
  bool isKnown() const { return !std::isnan(x); }
  bool isInside() const { return x >= 0 && x <= 1 && y >= 0 && y <= 1; }
};

struct Extent {
  int width = 0;
  int height = 0;

  int area() const { return width * height; }

  void declare(Fields& f) {
    f.requireAll();
    f.add("width", width);
    f.add("height", height);
  }
};

}  // namespace hg::keypoints
