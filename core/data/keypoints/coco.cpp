#include "data/keypoints/formats.h"

#include <algorithm>
#include <map>

#include "base/shape.h"
#include "base/suggest.h"

namespace hg::keypoints {
namespace {

Result<const Json*> chooseCategory(const Json& file, std::string_view name) {
  std::map<std::string, int> uses;
  for (const Json& annotation : file["annotations"].items()) ++uses[idOf(annotation["category_id"])];
  std::vector<const Json*> found;
  std::vector<std::string> names;
  const std::vector<Json>& categories = file["categories"].items();
  for (const Json& category : categories) {
    if (category["keypoints"].items().empty()) continue;
    if (categories.size() > 1 && !uses.contains(idOf(category["id"]))) continue;
    names.push_back(category["name"].string());
    if (name.empty() || names.back() == name) found.push_back(&category);
  }
  if (names.empty()) {
    return fail("invalidFile", "no category in use names its \"keypoints\"; export the labels as COCO Keypoints");
  }
  if (found.empty()) return fail("invalidOption", "there is no category ", quote(name), "; ", suggest(name, names));
  if (found.size() > 1) {
    return fail("invalidData", "several categories have keypoints (", join(names, ", "),
                "); choose one with the option category");
  }
  return found[0];
}

Result<> readCategory(const Json& category, Annotations& out) {
  const int count = sizeOf(category["keypoints"].items());
  HG_TRY(checkCounts(count, 0));
  for (const Json& joint : category["keypoints"].items()) {
    const std::string name = idOf(joint);
    if (name.empty() || std::ranges::find(out.joints, name) != out.joints.end()) {
      return fail("invalidFile", "the keypoint name ", quote(name), " is empty or repeated; give each its own");
    }
    out.joints.push_back(name);
  }
  // COCO counts joints from 1, and some tools from 0.
  const std::vector<Json>& bones = category["skeleton"].items();
  const auto hasZero = [](const Json& bone) { return std::ranges::contains(bone.items(), "0", idOf); };
  const int first = std::ranges::any_of(bones, hasZero) ? 0 : 1;
  for (const Json& bone : bones) {
    const auto isJoint = [&](const Json& end) { return end.integer() >= first && end.integer() < first + count; };
    if (bone.items().size() != 2 || !std::ranges::all_of(bone.items(), isJoint)) continue;
    out.skeleton.push_back({bone.items()[0].integer() - first, bone.items()[1].integer() - first});
  }
  return {};
}

/// The third number of a joint is 0 if it is not labelled, 1 if it is hidden and 2 if it is visible. A file with no 2
/// has 1 for visible.
int leastVisibility(const Json& file) {
  for (const Json& annotation : file["annotations"].items()) {
    const std::vector<Json>& values = annotation["keypoints"].items();
    for (size_t i = 2; i < values.size(); i += 3) {
      if (values[i].number() >= 2) return 2;
    }
  }
  return 1;
}

Result<std::vector<Point>> readTriples(const Json& annotation, int joints, int visible, int position) {
  const std::vector<Json>& values = annotation["keypoints"].items();
  if (sizeOf(values) != 3 * joints || !std::ranges::all_of(values, &Json::isNumber)) {
    return fail("invalidFile", "annotations[", position, "]: expected ", 3 * joints,
                " numbers, an x, a y and a visibility for each of ", joints, " keypoints, but got ",
                quote(annotation["keypoints"]));
  }
  std::vector<Point> points(joints);
  for (size_t joint = 0; joint < points.size(); ++joint) {
    if (values[(3 * joint) + 2].number() >= visible)
      points[joint] = pointOf(values[3 * joint], values[(3 * joint) + 1]);
  }
  return points;
}

}  // namespace

Result<Annotations> readCoco(const Json& file, std::string_view category) {
  for (const char* member : {"images", "annotations", "categories"}) {
    if (!file[member].isArray())
      return fail("invalidFile", "expected COCO keypoints, but there is no list \"", member, "\"");
  }
  const Json& chosen = *HG_TRY(chooseCategory(file, category));
  Annotations out;
  HG_TRY(readCategory(chosen, out));

  const std::vector<Json>& images = file["images"].items();
  std::map<std::string, int> positions;
  for (int i = 0; i < sizeOf(images); ++i) {
    if (!images[i]["file_name"].isString() || !positions.emplace(idOf(images[i]["id"]), i).second) {
      return fail("invalidFile", "images[", i, "]: expected a \"file_name\" and an \"id\" of its own");
    }
  }
  std::vector<Subjects> subjects(images.size());
  const int visible = leastVisibility(file);
  int labelled = 0;
  int position = -1;
  for (const Json& annotation : file["annotations"].items()) {
    ++position;
    const Json& kind = annotation["category_id"];
    if (annotation["keypoints"].items().empty() || (!kind.isNull() && idOf(kind) != idOf(chosen["id"]))) continue;
    const auto image = positions.find(idOf(annotation["image_id"]));
    if (image == positions.end()) {
      return fail("invalidFile", "annotations[", position, "]: no image has the id ", quote(annotation["image_id"]));
    }
    Subjects& shown = subjects[image->second];
    if (shown.add(HG_TRY(readTriples(annotation, sizeOf(out.joints), visible, position))) && shown.count == 1) {
      HG_TRY(checkCounts(0, ++labelled));
    }
  }
  for (size_t i = 0; i < images.size(); ++i) {
    if (subjects[i].count == 0) continue;
    const Extent extent{images[i]["width"].integer(), images[i]["height"].integer()};
    out.pictures.push_back(std::move(subjects[i]).in(images[i]["file_name"].string(), extent));
  }
  return out;
}

}  // namespace hg::keypoints
