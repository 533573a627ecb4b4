#include "data/keypoints/formats.h"

#include "base/shape.h"

namespace hg::keypoints {

Result<Annotations> readFrames(const Json& frames) {
  HG_TRY(checkCounts(0, sizeOf(frames.items())));
  Annotations out;
  for (const Json& frame : frames.items()) {
    Annotation& picture = out.pictures.emplace_back(idOf(frame["name"]));
    for (const Json& point : frame["points"].items()) {
      const int joint = HG_TRY(jointNamed(point["joint"].string(), out.joints));
      picture.points.resize(out.joints.size());
      if (!point["visible"].boolean()) continue;
      if (!point["x"].isNumber() || !point["y"].isNumber()) {
        return fail("invalidData", picture.file, ", ", out.joints[joint],
                    ": expected { x, y } or [x, y] with finite numbers, or null if it is missing");
      }
      picture.points[joint] = pointOf(point["x"], point["y"]);
    }
  }
  for (Annotation& picture : out.pictures) picture.points.resize(out.joints.size());
  return out;
}

}  // namespace hg::keypoints
