#include "data/keypoints/formats.h"

#include <algorithm>
#include <map>

#include "base/shape.h"
#include "base/suggest.h"

namespace hg::keypoints {
namespace {

using Row = std::vector<std::string>;

/// DeepLabCut files the points that belong to no animal, such as an arena's corners, under this individual.
constexpr std::string_view kShared = "single";

std::string cellOf(const Row& row, int column) { return column < sizeOf(row) ? row[column] : ""; }

/// A joint of one animal has its x here, and its y in the next column.
struct Column {
  int x = 0;
  int joint = 0;
  std::string individual;
};

struct Header {
  std::vector<std::string> joints;
  std::vector<Column> columns;
  int rows = 0;
};

Result<Header> readHeader(const image::Cells& rows) {
  std::map<std::string, Row> named;
  Header header;
  while (header.rows < sizeOf(rows) && !named.contains("coords")) {
    const Row& row = rows[header.rows++];
    named[image::lowerAscii(cellOf(row, 0))] = row;
  }
  const Row& axes = named["coords"];
  for (int x = 1; x < sizeOf(axes); ++x) {
    if (axes[x] != "x" || cellOf(axes, x + 1) != "y" || cellOf(named["bodyparts"], x).empty()) continue;
    const int joint = HG_TRY(jointNamed(named["bodyparts"][x], header.joints));
    header.columns.push_back({x, joint, cellOf(named["individuals"], x)});
  }
  if (!header.columns.empty()) return header;
  return fail("invalidFile",
              "expected DeepLabCut's rows scorer, bodyparts and coords, with an x and a y for each part");
}

Result<Point> readPoint(const Row& row, int column, int line) {
  const auto isAbsent = [&](int i) { return cellOf(row, i).empty() || image::lowerAscii(row[i]) == "nan"; };
  if (isAbsent(column) && isAbsent(column + 1)) return Point{};
  const Json x = numberIn(cellOf(row, column));
  const Json y = numberIn(cellOf(row, column + 1));
  if (x.isNumber() && y.isNumber()) return pointOf(x, y);
  const int faulty = x.isNumber() ? column + 1 : column;
  return fail("invalidData", "row ", line, ", column ", faulty + 1, ": expected a number, or neither x nor y, but got ",
              quote(cellOf(row, faulty)));
}

}  // namespace

Result<Annotations> readDeepLabCut(const image::Cells& rows) {
  const Header header = HG_TRY(readHeader(rows));
  Annotations out{header.joints, {}, {}};
  for (int line = header.rows + 1; line <= sizeOf(rows); ++line) {
    const Row& row = rows[line - 1];
    Row path(row.begin(), row.begin() + std::min(header.columns[0].x, sizeOf(row)));
    std::erase(path, "");
    if (path.empty()) continue;
    std::map<std::string, std::vector<Point>> animals;
    for (const Column& column : header.columns) {
      animals[column.individual].resize(out.joints.size());
      animals[column.individual][column.joint] = HG_TRY(readPoint(row, column.x, line));
    }
    Subjects subjects;
    for (const auto& [individual, points] : animals) {
      if (individual != kShared) subjects.add(points);
    }
    subjects.best.resize(out.joints.size());
    for (const Column& column : header.columns) {
      if (column.individual == kShared) subjects.best[column.joint] = animals[column.individual][column.joint];
    }
    out.pictures.push_back(std::move(subjects).in(join(path, "/")));
    HG_TRY(checkCounts(0, sizeOf(out.pictures)));
  }
  return out;
}

}  // namespace hg::keypoints
