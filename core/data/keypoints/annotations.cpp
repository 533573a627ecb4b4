#include "data/keypoints/annotations.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/shape.h"

namespace hg::keypoints {
namespace {

/// Whether two sizes have one shape, but for the rounding of either.
bool isAlike(Extent a, Extent b) {
  const double skew = (static_cast<double>(a.width) * b.height) - (static_cast<double>(a.height) * b.width);
  return std::abs(skew) <= std::max({a.width, a.height, b.width, b.height});
}

Point turnUpright(Point point, int orientation) {
  if (orientation >= 5) std::swap(point.x, point.y);
  if (orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7) point.x = 1 - point.x;
  if (orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8) point.y = 1 - point.y;
  return point;
}

int countKnown(const std::vector<Point>& points) {
  return static_cast<int>(std::ranges::count_if(points, &Point::isKnown));
}

}  // namespace

Result<> checkCounts(int joints, int pictures) {
  if (joints > kMaxJoints) return fail("tooLarge", "there are more than ", kMaxJoints, " joints; keep fewer");
  if (pictures > kMaxPictures) {
    return fail("tooLarge", "more than ", kMaxPictures, " images have points; use a part of them");
  }
  return {};
}

bool Subjects::add(std::vector<Point> points) {
  if (countKnown(points) == 0) return false;
  ++count;
  if (countKnown(points) > countKnown(best)) best = std::move(points);
  return true;
}

Result<std::vector<Point>> placePoints(const Annotation& annotation, Units units, Extent upright, int orientation) {
  const Extent stored = orientation >= 5 ? Extent{upright.height, upright.width} : upright;
  Extent extent = units == Units::stored ? stored : upright;
  if (units == Units::fractions) {
    extent = {1, 1};
  } else if (const Extent stated = annotation.extent; stated.width > 0 && stated.height > 0) {
    if (!isAlike(stated, extent)) {
      if (!isAlike(stated, stored) && !isAlike(stated, upright)) {
        return fail("invalidData", "it was labelled at ", stated.width, " by ", stated.height, " pixels but is ",
                    upright.width, " by ", upright.height, ", so it may have been cropped or turned since");
      }
      units = units == Units::stored ? Units::upright : Units::stored;
    }
    extent = stated;
  }
  std::vector<Point> points = annotation.points;
  for (Point& point : points) {
    point = {point.x / static_cast<float>(extent.width), point.y / static_cast<float>(extent.height)};
    if (units == Units::stored) point = turnUpright(point, orientation);
  }
  return points;
}

}  // namespace hg::keypoints
