#include "data/photos/layout.h"

#include <algorithm>
#include <set>

#include "base/shape.h"
#include "data/image/finder.h"
#include "data/photos/folders.h"
#include "data/photos/strays.h"
#include "data/pipeline/names.h"

namespace hg::photos {
namespace {

using image::Part;

constexpr std::string_view kCure =
    "for classes put the photos in a folder for each, and for keypoints export COCO Keypoints";

/// Folders such as images_part_1 and images_part_2 may only keep a long list short, and valid and test may be parts.
bool mayBeNoClasses(const std::set<std::string>& labels) {
  const auto isPlain = [](const std::string& label) {
    return image::isContainer(label) || image::partNamed(label).part != Part::none;
  };
  if (std::ranges::all_of(labels, isPlain)) return true;
  const std::vector<std::string> words = image::wordsOf(*labels.begin());
  return image::hasWordOf(words, "images imgs photos part batch fold shard chunk") &&
         std::ranges::all_of(labels, [&](const std::string& label) { return image::wordsOf(label) == words; });
}

class Layout {
 public:
  explicit Layout(Listing listing) : listing_(std::move(listing)) {
    for (int i = 0; i < sizeOf(listing_.paths); ++i) entries_.push_back({i});
    setAside([](image::Paths paths) {
      std::vector<std::string> reasons;
      for (const std::string& path : paths) reasons.push_back(image::whyUnreadable(path));
      return reasons;
    });
    setAside(findRepeatedNests);
    firstMask_ = setAside(findMasks);
  }

  Result<std::vector<Entry>> run() && {
    const std::vector<image::PartFolder> parts = image::findParts(paths_);
    for (size_t i = 0; i < parts.size(); ++i) {
      if (parts[i].part != Part::none) entries_[files_[i]].heldOut = image::isHeldOut(parts[i].part);
    }
    const bool hasFolders = label(classesByFolder(paths_, parts, listing_.known)) > 1;
    const bool foldersStand = hasFolders && !listing_.target && !mayBeNoClasses(trainedClasses());
    const bool hasTables = HG_TRY(readTables(foldersStand));
    if (!hasFolders && !hasTables) {
      if (firstMask_ >= 0) {
        return fail(
            "invalidData", listing_.paths[firstMask_],
            " is a mask for segmentation, which homegrad does not read; if it is a class, rename it; otherwise, ",
            kCure);
      }
      HG_TRY(image::refuseForeign(listing_.paths, listing_.labelFiles, kCure));
      const std::vector<std::string> named = classesByName(paths_, parts, listing_.known);
      if (!named.empty() && !hasKnownFolder()) label(named);
    }
    std::erase_if(entries_, [&](const Entry& entry) { return usedTables_.contains(entry.file); });
    return std::move(entries_);
  }

 private:
  /// Gives the photos that are left to `find`, and drops those that it has a reason for. Gives the first, or -1.
  template <class Find>
  int setAside(Find find) {
    gatherPhotos();
    const std::vector<std::string> reasons = find(paths_);
    int first = -1;
    for (int i = sizeOf(reasons) - 1; i >= 0; --i) {
      if (!reasons[i].empty()) entries_[first = files_[i]].reason = reasons[i];
    }
    gatherPhotos();
    return first;
  }

  void gatherPhotos() {
    paths_.clear();
    files_.clear();
    for (const Entry& entry : entries_) {
      if (entry.reason) continue;
      paths_.push_back(listing_.paths[entry.file]);
      files_.push_back(entry.file);
    }
  }

  /// Gives how many classes there then are.
  int label(const std::vector<std::string>& labels) {
    for (size_t i = 0; i < labels.size(); ++i) entries_[files_[i]].label = labels[i];
    return sizeOf(trainedClasses());
  }

  /// Those of all the photos, if all are held out.
  std::set<std::string> trainedClasses() const {
    const bool areAllHeld = std::ranges::all_of(files_, [&](int file) { return entries_[file].heldOut == true; });
    std::set<std::string> labels;
    for (const Entry& entry : entries_) {
      if (!entry.label.empty() && (areAllHeld || entry.heldOut != true)) labels.insert(entry.label);
    }
    return labels;
  }

  bool hasKnownFolder() const {
    const data::Finder known = data::labelFinder(listing_.known);
    return std::ranges::any_of(trainedClasses(), [&](const std::string& label) { return known(label).has_value(); });
  }

  /// Says whether any gave a class. Where the folders stand, tables only add photos to their classes, and
  /// give groups and parts.
  Result<bool> readTables(bool foldersStand) {
    const std::set<std::string> classes = trainedClasses();
    std::erase_if(listing_.tables,
                  [&](const LabelTable& table) { return table.hasBoxes && !foldersStand && !listing_.target; });
    if (listing_.tables.empty() && !listing_.target) return false;
    const Result<TableLabels> read =
        readLabelTables(listing_.paths, listing_.tables, image::Finder(paths_), sizeOf(paths_), listing_.target);
    if (!read && (listing_.target || classes.size() < 2)) return std::unexpected(read.error());
    if (!read || read->tables.empty()) return false;

    // A lone predictions.csv among class folders holds nothing out.
    const bool givesParts = !foldersStand || std::ranges::contains(read->rows, Part::train, &Row::part);
    for (size_t i = 0; i < files_.size(); ++i) {
      Entry& entry = entries_[files_[i]];
      const Row& row = read->rows[i];
      if (!row.group.empty()) entry.group = row.group;
      if (givesParts && row.part != Part::none && entry.heldOut != true) entry.heldOut = image::isHeldOut(row.part);
      if (foldersStand) {
        if (entry.label.empty() && classes.contains(row.label)) entry.label = row.label;
        continue;
      }
      entry.label = row.label;
      if (!row.reason.empty()) entry.reason = row.reason;
    }
    usedTables_.insert(read->tables.begin(), read->tables.end());
    return true;
  }

  Listing listing_;
  std::vector<Entry> entries_;
  /// The photos' paths, and their positions among all the files.
  std::vector<std::string> paths_;
  std::vector<int> files_;
  int firstMask_ = -1;
  std::set<int> usedTables_;
};

}  // namespace

Result<std::vector<Entry>> layOut(Listing listing) { return Layout(std::move(listing)).run(); }

bool holdsPhotos(image::Paths paths, bool isArchive) {
  int images = 0;
  int tables = 0;
  for (const std::string& path : paths) {
    const std::string_view name = path.ends_with(".gz") ? image::withoutExtension(path) : path;
    const std::string extension = image::extensionOf(name);
    if (!path.contains('/') && (name.ends_with("ubyte") || extension.starts_with("idx"))) return false;
    images += image::looksLikeImage(path) ? 1 : 0;
    tables += image::isOneOf(extension, "csv tsv tab jsonl ndjson xlsx parquet arff") ? 1 : 0;
  }
  return images > (isArchive ? tables : 0);
}

}  // namespace hg::photos
