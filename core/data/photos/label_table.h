// Reads the classes of photos from tables: a column of classes beside one of names or ids, or a column for each class.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "base/schema.h"
#include "data/image/finder.h"
#include "data/image/label_files.h"

namespace hg::photos {

struct LabelTable {
  /// Its position among all the files.
  int file = 0;
  image::Cells cells;
  /// Whether it has boxes too, so that its classes are those of objects unless the user says otherwise.
  bool hasBoxes = false;

  void declare(Fields& f) {
    f.add("file", file);
    f.add("cells", cells);
    f.add("hasBoxes", hasBoxes);
  }
};

/// What the tables say of one photo.
struct Row {
  std::string label = {};
  /// The person or thing that it shows.
  std::string group = {};
  image::Part part = image::Part::none;
  /// Why it cannot be used.
  std::string reason = {};
};

struct TableLabels {
  /// One for each photo.
  std::vector<Row> rows;
  /// The files that gave any class.
  std::vector<int> tables;
};

/// `paths` are all the files', and `finder` looks among the `photos` alone. A table that names few of them is passed
/// over. Fails if the tables name them, but none gives each a single class.
Result<TableLabels> readLabelTables(image::Paths paths, std::span<const LabelTable> tables, const image::Finder& finder,
                                    int photos, const std::optional<std::string>& target);

}  // namespace hg::photos
