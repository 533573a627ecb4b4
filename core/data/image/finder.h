// Looks images up by the names that a file of labels gives them, which may come from another machine.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "data/image/parts.h"

namespace hg::image {

class Finder {
 public:
  /// The paths are those of images, and must outlive the finder.
  explicit Finder(Paths paths);

  /// The positions of the images that share the longest ending with a name, whatever its slashes, letter case or
  /// extension. Of several, it prefers those in or below the naming file's `folder`, and then those of its `part`.
  std::vector<int> find(std::string_view name, std::string_view folder, Part part) const;

  Part partOf(int image) const { return parts_[image].part; }
  bool hasPart(Part part) const { return hasPart_[static_cast<size_t>(part)]; }

 private:
  const std::vector<int>* longestMatch(std::string_view name) const;

  Paths paths_;
  std::vector<PartFolder> parts_;
  std::unordered_map<std::string, std::vector<int>> byEnding_;
  /// Every ending of each folder that holds an image.
  std::unordered_set<std::string> folders_;
  std::array<bool, 4> hasPart_{};
};

/// Equal for two spellings of one path.
std::string foldPath(std::string_view path);

/// The part that a file of labels is for, by its own name, as "train.csv", or else by the nearest folder that says
/// a part and no more.
Part partOfLabels(std::string_view path);

}  // namespace hg::image
