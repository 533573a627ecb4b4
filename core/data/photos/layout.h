// Gives each file of a set of photos its class and its part, from the paths and any tables of labels among them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "base/schema.h"
#include "data/image/label_files.h"
#include "data/photos/label_table.h"

namespace hg::photos {

struct Listing {
  std::vector<std::string> paths;
  std::vector<image::LabelFile> labelFiles;
  std::vector<LabelTable> tables;
  /// The classes of the set that is added to, or of the model that is scored.
  std::vector<std::string> known;
  /// The tables' column of classes, where the user has named it.
  std::optional<std::string> target;

  void declare(Fields& f) {
    f.add("paths", paths);
    f.add("labelFiles", labelFiles);
    f.add("tables", tables);
    f.add("known", known);
    f.add("target", target);
  }
};

/// What is known of one file before it is read. A photo with no class has an empty label.
struct Entry {
  int file = 0;
  std::string label = {};
  std::optional<std::string> group = {};
  std::optional<bool> heldOut = {};
  /// Why it is not to be read at all.
  std::optional<std::string> reason = {};

  void declare(Fields& f) {
    f.add("file", file);
    f.add("label", label);
    f.add("group", group);
    f.add("heldOut", heldOut);
    f.add("reason", reason);
  }
};

/// An entry for each file but the tables that gave labels. Classes come from the folders, or else from the tables, or
/// else from the files' names. A set that has none, and is labelled for another task, is refused by that task's name.
Result<std::vector<Entry>> layOut(Listing listing);

/// Whether the files are a set of photos, and not a table with a picture of it, or IDX files with a few samples.
bool holdsPhotos(image::Paths paths, bool isArchive);

}  // namespace hg::photos
