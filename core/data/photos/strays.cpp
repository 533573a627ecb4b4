#include "data/photos/strays.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "data/image/parts.h"

namespace hg::photos {
namespace {

using image::folderEnd;

constexpr std::string_view kMaskWords =
    "mask masks label labels annotation annotations segmentation segmentations seg gt groundtruth truth trimaps";
constexpr std::string_view kMaskQualifiers = "ground class object semantic binary fine pixel";
/// Other views of the same images, which a set for segmentation may have too.
constexpr std::string_view kViewWords =
    "depth depths overlay overlays edge edges collages preview previews sample samples vis visualization "
    "visualizations rgb color colour instance instances mask masks images";

struct Nest {
  bool repeatsAll = true;
  std::set<std::string_view> folders;
};

std::string_view nameOf(std::string_view folder) { return image::baseNameOf(folder.substr(0, folder.size() - 1)); }

/// The stem of the image that a mask's name is made from, as "7" for "7_mask" and "7_mask_2", or else its own.
std::string_view maskedStem(std::string_view stem) {
  const std::string lower = image::lowerAscii(stem);
  for (const std::string_view suffix : {"_mask", "-mask", "_segmentation", "_seg", "_gt", "_label"}) {
    const size_t at = lower.rfind(suffix);
    if (at != std::string::npos && image::wordsOf(lower.substr(at + suffix.size())).empty()) return stem.substr(0, at);
  }
  return stem;
}

/// "with_mask" and "no_mask" are classes.
bool isMaskFolder(std::string_view name) {
  const std::vector<std::string> words = image::wordsOf(name);
  return image::hasWordOf(words, kMaskWords) && !name.starts_with("seg_") &&
         std::ranges::all_of(words, [](const std::string& word) {
           return image::isOneOf(word, kMaskWords) || image::isOneOf(word, kMaskQualifiers) ||
                  image::isContainer(word) || image::partNamed(word).part != image::Part::none;
         });
}

/// The folders of masks. Each has a plain folder of images beside it, and no folder of a class, as "hats" is.
std::set<std::string_view> maskFoldersOf(image::Paths paths) {
  std::set<std::string_view> folders;
  for (const std::string_view path : paths) {
    for (size_t end = folderEnd(path, 0); end > 0; end = folderEnd(path, end)) folders.insert(path.substr(0, end));
  }
  const auto parentOf = [](std::string_view folder) { return image::folderOf(folder.substr(0, folder.size() - 1)); };
  std::set<std::string_view> withImages;
  std::set<std::string_view> withClasses;
  for (const std::string_view folder : folders) {
    const std::string_view name = nameOf(folder);
    const bool holdsImages = image::isContainer(name) || image::partNamed(name).part != image::Part::none;
    if (isMaskFolder(name)) continue;
    if (holdsImages) {
      withImages.insert(parentOf(folder));
    } else if (!image::hasWordOf(image::wordsOf(name), kViewWords)) {
      withClasses.insert(parentOf(folder));
    }
  }
  std::erase_if(withImages, [&](auto parent) { return withClasses.contains(parent); });
  std::erase_if(folders,
                [&](auto folder) { return !withImages.contains(parentOf(folder)) || !isMaskFolder(nameOf(folder)); });
  return folders;
}

}  // namespace

std::vector<std::string> findRepeatedNests(image::Paths paths) {
  const std::set<std::string_view> all(paths.begin(), paths.end());
  std::map<std::string_view, Nest> nests;
  for (const std::string_view path : paths) {
    for (size_t start = 0, end = folderEnd(path, 0); end > 0; start = end, end = folderEnd(path, end)) {
      Nest& nest = nests[path.substr(0, end)];
      nest.repeatsAll = nest.repeatsAll && all.contains(cat(path.substr(0, start), path.substr(end)));
      if (nest.repeatsAll && folderEnd(path, end) > 0) nest.folders.insert(path.substr(0, folderEnd(path, end)));
    }
  }
  // The photos of a folder `test` may well be numbered as those of the classes beside it.
  std::erase_if(nests, [](const auto& entry) {
    const auto& [folder, nest] = entry;
    const std::string_view name = nameOf(folder);
    const bool isPart =
        image::partNamed(name).part != image::Part::none && !folder.ends_with(cat(name, "/", name, "/"));
    return !nest.repeatsAll || nest.folders.size() < 2 || isPart;
  });
  std::vector<std::string> reasons(paths.size());
  for (size_t i = 0; i < paths.size(); ++i) {
    const std::string_view path = paths[i];
    for (size_t end = folderEnd(path, 0); end > 0; end = folderEnd(path, end)) {
      if (nests.contains(path.substr(0, end))) reasons[i] = cat(path.substr(0, end), " repeats the files around it");
    }
  }
  return reasons;
}

std::vector<std::string> findMasks(image::Paths paths) {
  const std::set<std::string_view> folders = maskFoldersOf(paths);
  const auto isInMaskFolder = [&](std::string_view path) {
    for (size_t end = folderEnd(path, 0); end > 0; end = folderEnd(path, end)) {
      if (folders.contains(path.substr(0, end))) return true;
    }
    return false;
  };
  std::set<std::string_view> stems;
  std::set<std::string_view> places;
  for (const std::string& path : paths) {
    if (isInMaskFolder(path)) continue;
    stems.insert(image::stemOf(path));
    places.insert(image::withoutExtension(path));
  }
  std::vector<std::string> reasons(paths.size());
  for (size_t i = 0; i < paths.size(); ++i) {
    const std::string_view own = image::stemOf(paths[i]);
    const std::string_view stem = maskedStem(own);
    const bool isMask = isInMaskFolder(paths[i]) ? stems.contains(stem) || stems.contains(own)
                                                 : stem != own && places.contains(cat(image::folderOf(paths[i]), stem));
    if (isMask) reasons[i] = "it is the mask of another image";
  }
  return reasons;
}

}  // namespace hg::photos
