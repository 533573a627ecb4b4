#include "data/photos/folders.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/shape.h"
#include "data/pipeline/names.h"

namespace hg::photos {
namespace {

using image::Part;
using image::PartFolder;
using image::Paths;

/// The words that cameras and programs begin their files' names with.
constexpr std::string_view kCameraWords =
    "img image images dsc dscn dscf dcim pxl mvimg gopr dji imag pict pic picture photo screenshot screen frame file "
    "scan capture whatsapp download untitled copy vid video sample fb";

/// The words for the other folders of pictures that come with a set.
constexpr std::string_view kExtraWords =
    "sample samples example examples extra demo preview previews figures plots papers readme docs assets results "
    "output outputs augmented";

/// The spelling of each class, by its folded form.
using Spellings = std::map<std::string, std::string>;

Spellings spellingsOf(std::span<const std::string> labels) {
  Spellings spellings;
  for (const std::string& label : std::set(labels.begin(), labels.end())) {
    if (!label.empty()) spellings.emplace(data::foldLabel(label), label);
  }
  return spellings;
}

std::string_view folderAt(std::string_view path, size_t start) {
  const size_t end = image::folderEnd(path, start);
  return end == 0 ? "" : path.substr(start, end - 1 - start);
}

bool isPartName(std::string_view name) {
  const auto [part, rest] = image::partNamed(name);
  return part != Part::none && rest.empty();
}

/// Labels some paths, which are alike up to `start`. Folders that are alone at their level are wrappers, but for the
/// last and those of `classes`.
void labelBelow(Paths paths, std::vector<int> rows, size_t start, const Spellings& classes,
                std::vector<std::string>& labels) {
  for (;;) {
    std::erase_if(rows, [&](int row) { return image::folderEnd(paths[row], start) == 0; });
    if (rows.empty()) return;
    const std::string_view name = folderAt(paths[rows[0]], start);
    const size_t next = start + name.size() + 1;
    const bool isAlone = std::ranges::all_of(rows, [&](int row) { return folderAt(paths[row], start) == name; });
    const bool hasFolders = std::ranges::any_of(rows, [&](int row) { return image::folderEnd(paths[row], next) > 0; });
    if (!isAlone || !hasFolders || classes.contains(data::foldLabel(name))) break;
    start = next;
  }
  for (const int row : rows) labels[row] = folderAt(paths[row], start);
}

bool areAlike(const std::vector<int>& rows, const std::vector<std::string>& labels) {
  const auto first = std::ranges::find_if(rows, [&](int row) { return !labels[row].empty(); });
  return std::all_of(first, rows.end(), [&](int row) { return labels[row].empty() || labels[row] == labels[*first]; });
}

/// Forgets a lone folder that names no class, as in train/train/1.jpg and test/images/1.jpg.
void forgetContainer(const std::vector<int>& rows, const Spellings& classes, std::vector<std::string>& labels) {
  if (!areAlike(rows, labels)) return;
  for (const int row : rows) {
    const bool isPart = image::partNamed(labels[row]).part != Part::none;
    if ((isPart || image::isContainer(labels[row])) && !classes.contains(data::foldLabel(labels[row]))) {
      labels[row].clear();
    }
  }
}

/// The class in a name such as "cats_train" or "test-cats", or else the name.
std::string withoutPart(const std::string& name) {
  constexpr std::string_view kJoiners = " _-.";
  const size_t first = name.find_first_of(kJoiners);
  const size_t last = name.find_last_of(kJoiners);
  if (first == std::string::npos) return name;
  if (isPartName(name.substr(last + 1))) return name.substr(0, last);
  return isPartName(name.substr(0, first)) ? name.substr(first + 1) : name;
}

/// Equal for "train_cats" and "Cat".
std::string rootOf(const std::string& label) {
  const std::string root = data::foldName(withoutPart(label));
  return root.ends_with('s') ? root.substr(0, root.size() - 1) : root;
}

/// A held-out folder that has none of the classes is unlabelled, as test/unknown is. The others take their spellings.
void matchHeldOut(const std::vector<int>& rows, const Spellings& classes, std::vector<std::string>& labels) {
  if (classes.empty()) return;
  std::set<std::string> spelled;
  // A root that two classes share tells nothing.
  Spellings byRoot;
  for (const auto& [folded, label] : classes) {
    spelled.insert(label);
    if (const auto [entry, isNew] = byRoot.try_emplace(rootOf(label), label); !isNew) entry->second.clear();
  }
  bool hasClass = false;
  for (const int row : rows) {
    std::string& label = labels[row];
    if (!label.empty() && !spelled.contains(label)) {
      const auto same = classes.find(data::foldLabel(label));
      const std::string& known = same == classes.end() ? byRoot[rootOf(label)] : same->second;
      if (!known.empty()) label = known;
    }
    hasClass = hasClass || spelled.contains(label);
  }
  for (const int row : hasClass ? std::vector<int>() : rows) labels[row].clear();
}

/// A file's name without the numbers at its ends, if that may be a class.
std::string classInName(std::string_view path) {
  constexpr std::string_view kNumbering = "0123456789 ._-()#";
  std::string_view name = image::roboflowSourceOf(path);
  name = name.empty() ? image::stemOf(path) : name.substr(0, name.rfind('_'));
  const size_t first = name.find_first_not_of(kNumbering);
  if (first == std::string_view::npos) return "";
  const size_t end = name.find_last_not_of(kNumbering) + 1;
  const std::string_view label = name.substr(first, end - first);
  const std::vector<std::string> words = image::wordsOf(label);
  const bool isNumbered = label.size() < name.size();
  const bool isLoneLetter = label.size() == 1 && name.find_first_of(" ._-") == std::string_view::npos;
  const bool isCode = label.find_first_of("0123456789") != std::string_view::npos;
  if (!isNumbered || isLoneLetter || isCode || words.empty() || image::isOneOf(words[0], kCameraWords)) return "";
  return std::string(label);
}

}  // namespace

std::vector<std::string> classesByFolder(Paths paths, std::span<const PartFolder> parts,
                                         std::span<const std::string> known) {
  std::vector<std::string> labels(paths.size());
  std::vector<int> all;
  std::vector<int> loose;
  std::map<std::string_view, std::vector<int>> trained;
  std::map<std::string_view, std::vector<int>> heldOut;
  for (int row = 0; row < sizeOf(paths); ++row) {
    const std::string_view folder = std::string_view(paths[row]).substr(0, parts[row].end);
    all.push_back(row);
    if (parts[row].part == Part::none) {
      loose.push_back(row);
    } else {
      (parts[row].part == Part::train ? trained : heldOut)[folder].push_back(row);
    }
  }

  Spellings classes = spellingsOf(known);
  for (const auto& [folder, rows] : trained) {
    labelBelow(paths, rows, folder.size(), classes, labels);
    forgetContainer(rows, classes, labels);
  }
  const bool hasClassesInParts = !spellingsOf(labels).empty();
  if (trained.size() > 1 && !hasClassesInParts) {
    // The parts lie inside the classes, as in cat/train and cat/test, or in their names, as in cat_train.
    labelBelow(paths, all, 0, classes, labels);
    for (const int row : all) {
      std::string& label = labels[row];
      if (isPartName(label)) label.clear();
      if (parts[row].part != Part::none && label == folderAt(paths[row], parts[row].start)) label = withoutPart(label);
    }
    return labels;
  }
  if (trained.empty()) {
    labelBelow(paths, loose, 0, classes, labels);
    // A set that is being added to may be given a folder of trains.
    for (const int row : known.empty() && areAlike(loose, labels) ? loose : std::vector<int>()) {
      if (isPartName(labels[row])) labels[row].clear();
    }
  } else if (hasClassesInParts) {
    // A folder beside the parts is one more class, unless it holds the classes again, or what goes with a set.
    classes.merge(spellingsOf(labels));
    const std::string_view around = trained.begin()->first.substr(0, parts[trained.begin()->second[0]].start);
    for (const int row : loose) {
      const std::string_view name = paths[row].starts_with(around) ? folderAt(paths[row], around.size()) : "";
      if (name.empty() || image::isContainer(name) || image::hasWordOf(image::wordsOf(name), kExtraWords)) continue;
      if (!classes.contains(data::foldLabel(folderAt(paths[row], around.size() + name.size() + 1)))) labels[row] = name;
    }
  }

  classes.merge(spellingsOf(labels));
  for (const auto& [folder, rows] : heldOut) {
    labelBelow(paths, rows, folder.size(), classes, labels);
    forgetContainer(rows, classes, labels);
    matchHeldOut(rows, classes, labels);
  }
  return labels;
}

std::vector<std::string> classesByName(Paths paths, std::span<const PartFolder> parts,
                                       std::span<const std::string> known) {
  std::vector<std::string> labels;
  std::map<std::string, int> counts;
  int trained = 0;
  for (size_t row = 0; row < paths.size(); ++row) {
    labels.push_back(classInName(paths[row]));
    if (image::isHeldOut(parts[row].part)) continue;
    ++trained;
    if (!labels[row].empty()) ++counts[data::foldLabel(labels[row])];
  }
  const Spellings wanted = spellingsOf(known);
  // Names such as train_1 and test_1 tell parts apart, but a train among cars and buses is a class.
  const auto namesPart = [](const auto& entry) { return isPartName(entry.first); };
  if (std::ranges::all_of(counts, namesPart)) return {};
  std::erase_if(counts,
                [&](const auto& entry) { return known.empty() ? entry.second < 2 : !wanted.contains(entry.first); });
  int named = 0;
  for (const auto& [label, count] : counts) named += count;
  const bool areClasses = known.empty() ? counts.size() > 1 && 10 * named >= 9 * trained : 2 * named > trained;
  if (!areClasses) return {};

  const Spellings spellings = spellingsOf(labels);
  for (std::string& label : labels) {
    const std::string folded = data::foldLabel(label);
    label = counts.contains(folded) ? spellings.at(folded) : "";
  }
  return labels;
}

}  // namespace hg::photos
