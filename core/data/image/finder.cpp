#include "data/image/finder.h"

#include <algorithm>

#include "base/shape.h"
#include "base/text.h"
#include "data/pipeline/names.h"

namespace hg::image {
namespace {

/// Every way to end a path, longest first: "a/b.png", then "b.png".
std::vector<std::string_view> endingsOf(std::string_view path) {
  std::vector<std::string_view> endings{path};
  for (size_t end = folderEnd(path, 0); end > 0; end = folderEnd(path, end)) endings.push_back(path.substr(end));
  return endings;
}

}  // namespace

Finder::Finder(Paths paths) : paths_(paths), parts_(findParts(paths)) {
  for (int i = 0; i < sizeOf(paths); ++i) {
    hasPart_[static_cast<size_t>(partOf(i))] = true;
    const std::string path = foldPath(paths[i]);
    for (const std::string_view ending : endingsOf(path)) {
      folders_.emplace(folderOf(ending));
      byEnding_[std::string(ending)].push_back(i);
      if (const std::string_view bare = withoutExtension(ending); bare != ending) {
        byEnding_[std::string(bare)].push_back(i);
      }
    }
  }
}

const std::vector<int>* Finder::longestMatch(std::string_view name) const {
  for (const std::string_view ending : endingsOf(name)) {
    if (const auto found = byEnding_.find(std::string(ending)); found != byEnding_.end()) return &found->second;
    // Its folder is here without it, so a namesake elsewhere is another image.
    if (folders_.contains(std::string(folderOf(ending)))) break;
  }
  return nullptr;
}

std::vector<int> Finder::find(std::string_view name, std::string_view folder, Part part) const {
  const std::string folded = foldPath(name);
  const std::vector<int>* all = longestMatch(folded);
  // The images may have been saved in another format since they were labelled.
  if (all == nullptr && looksLikeImage(folded)) all = longestMatch(withoutExtension(folded));
  if (all == nullptr) return {};

  std::vector<int> matches = *all;
  const auto prefer = [&](auto isBetter) {
    if (std::ranges::any_of(matches, isBetter)) std::erase_if(matches, [&](int i) { return !isBetter(i); });
  };
  const std::string beside = cat(folder, name);
  prefer([&](int i) { return paths_[i] == beside; });
  prefer([&](int i) { return paths_[i].starts_with(folder); });
  if (part != Part::none) prefer([&](int i) { return partOf(i) == part; });
  return matches;
}

std::string foldPath(std::string_view path) {
  std::string folded = data::foldLabel(path);
  std::ranges::replace(folded, '\\', '/');
  return folded;
}

Part partOfLabels(std::string_view path) {
  Part part = partNamed(stemOf(path)).part;
  for (std::string_view folder = folderOf(path); part == Part::none && !folder.empty(); folder = folderOf(folder)) {
    folder.remove_suffix(1);
    // A folder such as maze_test is named for what it shows.
    if (const PartName named = partNamed(baseNameOf(folder)); named.rest.empty()) part = named.part;
  }
  return part;
}

}  // namespace hg::image
