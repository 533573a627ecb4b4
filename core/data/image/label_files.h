// Tells which files among images hold their labels, and in which tool's format, from a sample of each.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "base/schema.h"
#include "data/image/paths.h"

namespace hg::image {

/// A table's cells as they were written, row by row.
using Cells = std::vector<std::vector<std::string>>;

enum class LabelFormat : uint8_t {
  /// It may hold classes.
  table,
  boxTable,
  /// Boxes, outlines, or points as a tool writes them that nothing here reads.
  foreign,
  // The rest hold points.
  coco,
  pointTable,
  deepLabCut,
  labelMe,
  yoloPose
};

struct LabelFile {
  /// Its position among the paths.
  int file = 0;
  LabelFormat format = LabelFormat::table;
  /// What a foreign file or a table of boxes holds, such as "Pascal VOC boxes for object detection".
  std::string contents = {};
  bool holdsPoints = format >= LabelFormat::coco;

  void declare(Fields& f) {
    f.add("file", file);
    f.add("format", format)
        .oneOf({"table", "boxTable", "foreign", "coco", "pointTable", "deepLabCut", "labelMe", "yoloPose"});
    f.add("contents", contents);
    f.add("holdsPoints", holdsPoints);
  }
};

/// Some bytes from a file's start, and then some from its end.
struct Sample {
  int file = 0;
  std::string_view bytes;
};

/// The files to take samples of. Of those that come one to an image, a few speak for the rest.
std::vector<int> filesToSample(Paths paths);
/// In the order of the paths. There are none unless some image is among them.
std::vector<LabelFile> findLabelFiles(Paths paths, std::span<const Sample> samples);

/// The one file that the user's option `annotations` names, by its path or the end of that.
Result<int> fileNamed(Paths paths, std::string_view name);
/// The format of a file that is said to hold points, whatever its name.
LabelFile readAsPoints(Sample sample);

/// The refusal of a set by the first of its files that holds labels of another task, if one does.
Result<> refuseForeign(Paths paths, std::span<const LabelFile> files, std::string_view cure);

}  // namespace hg::image
