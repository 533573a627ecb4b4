#include "data/keypoints/formats.h"

#include <map>

#include "base/suggest.h"

namespace hg::keypoints {

Result<Annotations> readLabelMe(const Json& file) {
  Annotations out;
  std::map<std::string, std::vector<Point>> groups;
  bool repeatsJoint = false;
  for (const Json& shape : file["shapes"].items()) {
    if (shape["shape_type"].string() != "point") continue;
    const std::vector<Json>& places = shape["points"].items();
    const std::vector<Json> place = places.size() == 1 ? places[0].items() : std::vector<Json>();
    if (place.size() != 2 || !place[0].isNumber() || !place[1].isNumber() || shape["label"].string().empty()) {
      return fail("invalidFile", "expected a point with a \"label\" and one [x, y], but got ", quote(shape));
    }
    const int joint = HG_TRY(jointNamed(shape["label"].string(), out.joints));
    std::vector<Point>& points = groups[idOf(shape["group_id"])];
    points.resize(out.joints.size());
    repeatsJoint = repeatsJoint || points[joint].isKnown();
    if (!points[joint].isKnown()) points[joint] = pointOf(place[0], place[1]);
  }
  if (groups.empty()) return out;

  // Some people keep a point's visibility or number in its group_id. Groups that share no joint are one subject.
  Subjects subjects;
  std::vector<Point> whole(out.joints.size());
  bool sharesJoint = false;
  for (auto& [id, points] : groups) {
    points.resize(out.joints.size());
    subjects.add(points);
    for (size_t joint = 0; joint < points.size(); ++joint) {
      sharesJoint = sharesJoint || (points[joint].isKnown() && whole[joint].isKnown());
      if (points[joint].isKnown()) whole[joint] = points[joint];
    }
  }
  const Extent extent{file["imageWidth"].integer(), file["imageHeight"].integer()};
  out.pictures.push_back(
      {file["imagePath"].string(), extent, sharesJoint ? subjects.best : whole, sharesJoint || repeatsJoint});
  return out;
}

}  // namespace hg::keypoints
