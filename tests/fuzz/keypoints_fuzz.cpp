// Keypoint annotations, as COCO, LabelMe or a table's {header, rows}: every picture has a point for every joint.
#include "data/keypoints/formats.h"
#include "fuzz/fuzz.h"

namespace hg::fuzz {

Result<> tryInput(Bytes input) {
  const Json file = HG_TRY(Json::parse(asText(input)));
  const keypoints::Annotations read =
      HG_TRY(file["shapes"].isArray() ? keypoints::readLabelMe(file)
             : file["rows"].isNull()  ? keypoints::readCoco(file, "")
                                      : keypoints::readPointTable(file["header"], file["rows"], {}));
  for (const keypoints::Annotation& picture : read.pictures) {
    require(picture.points.size() == read.joints.size(), "a picture has a point for each joint");
    HG_TRY(placePoints(picture, keypoints::Units::upright, {30, 40}, 6));
  }
  return {};
}

}  // namespace hg::fuzz
