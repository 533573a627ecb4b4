// Reads labelled joints as each tool writes them. A reader is in the file of its format's name.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.h"
#include "data/image/label_files.h"
#include "data/keypoints/annotations.h"

namespace hg::keypoints {

/// `category` is the name of the one to read. It may be empty if only one with keypoints is in use.
Result<Annotations> readCoco(const Json& file, std::string_view category);

/// Reads a row for each joint (image, joint, x, y) or for each picture (image, nose_x, nose_y, ...). A row is a list of
/// numbers, strings and nulls, and `lines` has each row's number in the file.
Result<Annotations> readPointTable(const Json& header, const Json& rows, const Json& lines);

/// A CollectedData CSV: the rows scorer, perhaps individuals, bodyparts and coords, and then a row for each frame,
/// which starts with its path in one cell or in three.
Result<Annotations> readDeepLabCut(const image::Cells& rows);

/// One picture's shapes, of which the points count. Those of one `group_id` are one subject.
Result<Annotations> readLabelMe(const Json& file);

/// What the data.yaml of a YOLO pose set says.
struct YoloShape {
  std::vector<std::string> joints;
  bool hasVisibility = false;
};

Result<YoloShape> readYoloShape(std::string_view yaml);
/// One picture's labels, as shares of it: on each line a class, a box and the joints.
Result<Annotation> readYoloPose(std::string_view text, const YoloShape& shape);

/// Frames that a program gave, as a list of { name, points }, whose `points` are a list of { joint, x, y, visible }.
Result<Annotations> readFrames(const Json& frames);

// What the readers share.

inline Point pointOf(const Json& x, const Json& y) {
  const auto bounded = [](const Json& value) { return static_cast<float>(std::clamp(value.number(), -1e9, 1e9)); };
  return {bounded(x), bounded(y)};
}

/// Some tools write an id as a number in one place and as a string in another.
inline std::string idOf(const Json& id) { return id.isString() ? id.string() : id.dump(); }

/// A number with either decimal mark, or else null.
inline Json numberIn(std::string_view cell) {
  std::string text(cell);
  std::ranges::replace(text, ',', '.');
  const Json number = Json::parse(text.starts_with('.') ? "0" + text : text, 1).value_or(Json());
  return number.isNumber() ? number : Json();
}

/// The position of a joint, which is added if it is new.
inline Result<int> jointNamed(const std::string& name, std::vector<std::string>& joints) {
  const auto position = static_cast<int>(std::ranges::find(joints, name) - joints.begin());
  if (std::cmp_equal(position, joints.size())) joints.push_back(name);
  HG_TRY(checkCounts(position + 1, 0));
  return position;
}

}  // namespace hg::keypoints
