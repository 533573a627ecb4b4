#include "data/keypoints/annotations.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "base/shape.h"
#include "base/suggest.h"

namespace hg::keypoints {
namespace {

Result<> checkCounts(int joints, int pictures) {
  if (joints > kMaxJoints) return fail("tooLarge", "there are more than ", kMaxJoints, " joints; keep fewer");
  if (pictures > kMaxPictures) {
    return fail("tooLarge", "more than ", kMaxPictures, " images have points; use a part of them");
  }
  return {};
}

Point pointOf(const Json& x, const Json& y) {
  const auto bounded = [](const Json& value) { return static_cast<float>(std::clamp(value.number(), -1e9, 1e9)); };
  return {bounded(x), bounded(y)};
}

int countKnown(const std::vector<Point>& points) {
  return static_cast<int>(std::ranges::count_if(points, &Point::isKnown));
}

// COCO

/// Some tools write an id as a number in one place and as a string in another.
std::string idOf(const Json& id) { return id.isString() ? id.string() : id.dump(); }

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
  for (const Json& bone : category["skeleton"].items()) {
    const auto isJoint = [&](const Json& end) { return end.integer() >= 1 && end.integer() <= count; };
    if (bone.items().size() != 2 || !std::ranges::all_of(bone.items(), isJoint)) continue;
    out.skeleton.push_back({bone.items()[0].integer() - 1, bone.items()[1].integer() - 1});
  }
  return {};
}

/// The third number of a joint is 0 if it is not labelled, 1 if it is hidden and 2 if it is visible.
Result<std::vector<Point>> readTriples(const Json& annotation, int joints, int position) {
  const std::vector<Json>& values = annotation["keypoints"].items();
  if (sizeOf(values) != 3 * joints || !std::ranges::all_of(values, &Json::isNumber)) {
    return fail("invalidFile", "annotations[", position, "]: expected ", 3 * joints,
                " numbers, an x, a y and a visibility for each of ", joints, " keypoints, but got ",
                quote(annotation["keypoints"]));
  }
  std::vector<Point> points(joints);
  for (size_t joint = 0; joint < points.size(); ++joint) {
    if (values[(3 * joint) + 2].number() >= 2) points[joint] = pointOf(values[3 * joint], values[(3 * joint) + 1]);
  }
  return points;
}

// Tables

std::string lowered(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

/// The position of the first of the names that a column has, or -1.
int findColumn(const std::vector<std::string>& columns, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(columns, name);
    if (found != columns.end()) return static_cast<int>(found - columns.begin());
  }
  return -1;
}

/// Where a joint's cells are. `joint` is empty if a column names it.
struct Cells {
  std::string joint;
  int x = -1;
  int y = -1;
  int visible = -1;
};

/// The joints of columns such as "nose_x", "nose.x", "nose x", "noseX" and "x_nose".
Result<std::vector<Cells>> findJointColumns(const Json& header, const std::vector<std::string>& columns) {
  const auto isJoiner = [](char letter) { return std::string_view("_-. :").contains(letter); };
  std::vector<Cells> found;
  for (int x = 0; x < sizeOf(columns); ++x) {
    const std::string& column = columns[x];
    const std::string& given = header.items()[x].string();
    if (column.size() < 2) continue;
    const size_t last = column.size() - 1;
    const bool isSuffix = column[last] == 'x' && (isJoiner(column[last - 1]) || given[last] == 'X');
    if (!isSuffix && (column[0] != 'x' || (!isJoiner(column[1]) && (column[1] < '0' || column[1] > '9')))) continue;
    const auto named = [&](const char* part) {
      return isSuffix ? column.substr(0, last) + part : part + column.substr(1);
    };
    const size_t letters = isJoiner(column[isSuffix ? last - 1 : 1]) ? 2 : 1;
    const Cells cells{given.substr(isSuffix ? 0 : letters, column.size() - letters), x,
                      findColumn(columns, {named("y")}),
                      findColumn(columns, {named("visible"), named("visibility"), named("vis"), named("v")})};
    if (cells.y < 0 && letters == 2) {
      return fail("invalidData", "the column ", quote(given), " has no ", quote(named("y")),
                  " beside it; add that, or rename it");
    }
    if (cells.y >= 0 && !cells.joint.empty()) found.push_back(cells);
    HG_TRY(checkCounts(sizeOf(found), 0));
  }
  return found;
}

const Json& cellOf(const Json& row, int column) {
  static const Json kEmpty;
  return column >= 0 && column < sizeOf(row.items()) ? row.items()[column] : kEmpty;
}

/// A column of visibilities with a 2 in it follows COCO, where 1 is hidden. Otherwise 1 is visible.
bool followsCoco(const Json& rows, const std::vector<Cells>& joints) {
  return std::ranges::any_of(rows.items(), [&](const Json& row) {
    return std::ranges::any_of(joints, [&](const Cells& cells) { return idOf(cellOf(row, cells.visible)) == "2"; });
  });
}

std::optional<bool> isVisible(const Json& cell, bool isCoco) {
  const std::string word = lowered(idOf(cell));
  if (word == "1") return !isCoco;
  for (const char* yes : {"null", "2", "true", "yes", "y", "visible"}) {
    if (word == yes) return true;
  }
  for (const char* no : {"0", "false", "no", "n", "hidden", "occluded"}) {
    if (word == no) return false;
  }
  return {};
}

Result<Point> readCells(const Json& header, const Json& row, const Cells& cells, bool isCoco, int line) {
  const auto refuse = [&](int column, const char* expected) {
    const Json& cell = cellOf(row, column);
    return fail("invalidData", "row ", line, ", column ", quote(cellOf(header, column)), ": expected ", expected,
                " but got ", cell.isNull() ? "nothing" : quote(cell));
  };
  const std::optional<bool> visible = isVisible(cellOf(row, cells.visible), isCoco);
  if (!visible) return refuse(cells.visible, "yes or no, 1 or 0, or COCO's 0, 1 or 2");
  const Json& x = cellOf(row, cells.x);
  const Json& y = cellOf(row, cells.y);
  if (!*visible || (x.isNull() && y.isNull())) return Point{};
  if (!x.isNumber() || !y.isNumber()) return refuse(x.isNumber() ? cells.y : cells.x, "a number, or neither x nor y,");
  return pointOf(x, y);
}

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
  std::vector<std::vector<Point>> best(images.size());
  std::vector<int> subjects(images.size());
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
    std::vector<Point> points = HG_TRY(readTriples(annotation, sizeOf(out.joints), position));
    if (countKnown(points) == 0) continue;
    if (++subjects[image->second] == 1) HG_TRY(checkCounts(0, ++labelled));
    if (countKnown(points) > countKnown(best[image->second])) best[image->second] = std::move(points);
  }
  for (size_t i = 0; i < images.size(); ++i) {
    if (subjects[i] == 0) continue;
    const std::string& name = images[i]["file_name"].string();
    if (subjects[i] > 1) out.crowded.push_back(name);
    out.pictures.push_back({name, {images[i]["width"].integer(), images[i]["height"].integer()}, std::move(best[i])});
  }
  return out;
}

Result<Annotations> readPointTable(const Json& header, const Json& rows, const Json& lines) {
  std::vector<std::string> columns;
  for (const Json& name : header.items()) columns.push_back(lowered(name.string()));
  const int image = findColumn(columns, {"image", "file", "filename", "file_name", "file name", "image_name",
                                         "image_path", "path", "photo", "img", "frame"});
  const int joint = findColumn(
      columns, {"joint", "keypoint", "point", "landmark", "part", "bodypart", "label", "prediction", "name"});
  std::vector<Cells> joints{{joint < 0 ? "point" : "", findColumn(columns, {"x"}), findColumn(columns, {"y"}),
                             findColumn(columns, {"visible", "visibility", "vis", "v"})}};
  if (joints[0].x < 0 || joints[0].y < 0) joints = HG_TRY(findJointColumns(header, columns));
  if (image < 0 || joints.empty()) {
    return fail("invalidData",
                "expected the columns image, joint, x and y, or image and pairs such as nose_x and nose_y, but got ",
                quote(header));
  }

  const bool isCoco = followsCoco(rows, joints);
  Annotations out;
  std::map<std::string, int> pictures;
  std::map<std::string, int> positions;
  std::vector<std::vector<int>> firstLines;
  for (int i = 0; i < sizeOf(rows.items()); ++i) {
    const Json& row = rows.items()[i];
    const int line = cellOf(lines, i).integer();
    for (const Cells& cells : joints) {
      if (cellOf(row, image).isNull() || (cells.joint.empty() && cellOf(row, joint).isNull())) {
        return fail("invalidData", "row ", line, " names no ", cellOf(row, image).isNull() ? "image" : "joint",
                    "; fill it in, or remove the row");
      }
      const std::string file = idOf(cellOf(row, image));
      const std::string name = cells.joint.empty() ? idOf(cellOf(row, joint)) : cells.joint;
      const int picture = pictures.emplace(file, sizeOf(pictures)).first->second;
      const int position = positions.emplace(lowered(name), sizeOf(positions)).first->second;
      HG_TRY(checkCounts(sizeOf(positions), sizeOf(pictures)));
      if (position == sizeOf(out.joints)) out.joints.push_back(name);
      if (picture == sizeOf(out.pictures)) out.pictures.push_back({file, {}, {}});
      firstLines.resize(pictures.size());
      firstLines[picture].resize(positions.size(), -1);
      if (const int first = std::exchange(firstLines[picture][position], line); first >= 0) {
        return fail("invalidData", "rows ", first, " and ", line, " both place ", quote(name), " in ", quote(file),
                    "; an image has one subject, so keep one of them");
      }
      out.pictures[picture].points.resize(positions.size());
      out.pictures[picture].points[position] = HG_TRY(readCells(header, row, cells, isCoco, line));
    }
  }
  for (Annotation& picture : out.pictures) picture.points.resize(out.joints.size());
  return out;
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
