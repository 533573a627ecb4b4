// Finds the folders that hold a set's given parts, such as train and test, under any of their usual names.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "data/image/paths.h"
#include "data/split/examples.h"

namespace hg::image {

using data::Part;

inline bool isHeldOut(Part part) { return part == Part::validation || part == Part::test; }

struct PartName {
  Part part = Part::none;
  /// The words that say more than the part, such as "seg" in "seg_train", or "station" in "train_station".
  std::string rest;
};

/// Of a folder, a file without its extension, or a cell. A name with two parts, such as "train_test", has none.
PartName partNamed(std::string_view name);

/// Whether a folder is named for holding files, as "images" is, and not for what they show.
bool isContainer(std::string_view name);

/// The folder that gives a file its part, as the stretch of its path from `start` to `end`, after the slash.
struct PartFolder {
  Part part = Part::none;
  size_t start = 0;
  size_t end = 0;
};

/// One for each path. A name counts by its company: among other classes, a folder `train` holds trains.
std::vector<PartFolder> findParts(Paths paths);

}  // namespace hg::image
