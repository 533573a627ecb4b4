#include "data/keypoints/formats.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/shape.h"
#include "base/suggest.h"
#include "data/image/paths.h"

namespace hg::keypoints {
namespace {

/// The position of the first of the names that a column has, or -1.
int findColumn(const std::vector<std::string>& columns, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(columns, name);
    if (found != columns.end()) return static_cast<int>(found - columns.begin());
  }
  return -1;
}

/// Where a joint's cells are. `joint` is empty if a column names it.
struct JointCells {
  std::string joint;
  int x = -1;
  int y = -1;
  int visible = -1;
};

/// The joints of columns such as "nose_x", "nose.x", "nose x", "noseX" and "x_nose".
Result<std::vector<JointCells>> findJointColumns(const Json& header, const std::vector<std::string>& columns) {
  const auto isJoiner = [](char letter) { return std::string_view("_-. :").contains(letter); };
  std::vector<JointCells> found;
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
    const JointCells cells{given.substr(isSuffix ? 0 : letters, column.size() - letters), x,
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
bool followsCoco(const Json& rows, const std::vector<JointCells>& joints) {
  return std::ranges::any_of(rows.items(), [&](const Json& row) {
    return std::ranges::any_of(joints,
                               [&](const JointCells& cells) { return idOf(cellOf(row, cells.visible)) == "2"; });
  });
}

std::optional<bool> isVisible(const Json& cell, bool isCoco) {
  const std::string word = image::lowerAscii(idOf(cell));
  if (word == "1") return !isCoco;
  for (const char* yes : {"null", "2", "true", "yes", "y", "visible"}) {
    if (word == yes) return true;
  }
  for (const char* no : {"0", "false", "no", "n", "hidden", "occluded"}) {
    if (word == no) return false;
  }
  return {};
}

Result<Point> readCells(const Json& header, const Json& row, const JointCells& cells, bool isCoco, int line) {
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

}  // namespace

Result<Annotations> readPointTable(const Json& header, const Json& rows, const Json& lines) {
  std::vector<std::string> columns;
  for (const Json& name : header.items()) columns.push_back(image::lowerAscii(name.string()));
  const int image =
      findColumn(columns, {"image", "file", "filename", "file_name", "file name", "image_name", "image_path", "path",
                           "photo", "img", "frame", "image_id", "img_name", "img_path", "file_path", "filepath"});
  const int part = findColumn(columns, {"split", "set", "subset"});
  const int joint = findColumn(
      columns, {"joint", "keypoint", "point", "landmark", "part", "bodypart", "label", "prediction", "name"});
  std::vector<JointCells> joints{{joint < 0 ? "point" : "", findColumn(columns, {"x"}), findColumn(columns, {"y"}),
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
    for (const JointCells& cells : joints) {
      if (cellOf(row, image).isNull() || (cells.joint.empty() && cellOf(row, joint).isNull())) {
        return fail("invalidData", "row ", line, " names no ", cellOf(row, image).isNull() ? "image" : "joint",
                    "; fill it in, or remove the row");
      }
      const std::string file = idOf(cellOf(row, image));
      const std::string name = cells.joint.empty() ? idOf(cellOf(row, joint)) : cells.joint;
      const int picture = pictures.emplace(file, sizeOf(pictures)).first->second;
      const int position = positions.emplace(image::lowerAscii(name), sizeOf(positions)).first->second;
      HG_TRY(checkCounts(sizeOf(positions), sizeOf(pictures)));
      if (position == sizeOf(out.joints)) out.joints.push_back(name);
      if (picture == sizeOf(out.pictures)) out.pictures.push_back({.file = file, .part = cellOf(row, part).string()});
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

}  // namespace hg::keypoints
