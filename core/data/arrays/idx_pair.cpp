#include "data/arrays/idx_pair.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "base/text.h"

namespace hg::idx {
namespace {

/// Beyond this many classes, the labels are more likely to be measurements or ids.
constexpr int kMaxClasses = 10'000;

constexpr std::string_view kSeparators = "-_. ";
constexpr std::string_view kDigits = "0123456789";
constexpr std::array kNotData{".zip", ".md5",  ".sha1", ".sha256",     ".sha512", ".txt",
                              ".csv", ".json", ".part", ".crdownload", ".bak",    ".tmp"};

struct Entry {
  std::string name;
  bool holdsImages = false;
  /// The rest of the name, which the two files of a pair share.
  std::string set = {};

  bool names(Part part) const {
    return part == Part::train ? set.contains("train") : set.contains("t10k") || set.contains("test");
  }
};

/// Whether a text is "ubyte", or "idx" with perhaps a digit and a type, as in "idx3-ubyte" and "idx1.int32".
bool isSuffix(std::string_view text) {
  if (!text.starts_with("idx")) return text == "ubyte";
  text.remove_prefix(text.size() > 3 && kDigits.contains(text[3]) ? 4 : 3);
  if (text.empty()) return true;
  const std::string_view type = text.substr(1, text.find_last_not_of(kDigits));
  return kSeparators.contains(text[0]) && !type.empty() &&
         std::ranges::all_of(type, [](char c) { return c >= 'a' && c <= 'z'; });
}

std::optional<Entry> entryOf(const std::string& name) {
  std::string plain = name;
  for (char& c : plain) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  if (plain.starts_with('.') || std::ranges::any_of(kNotData, [&](const char* end) { return plain.ends_with(end); })) {
    return std::nullopt;
  }
  if (plain.ends_with(".gz")) plain.resize(plain.size() - 3);
  const size_t role = std::min(plain.find("image"), plain.find("label"));
  if (role == std::string::npos) return std::nullopt;
  const size_t after = role + (plain[role + 5] == 's' ? 6 : 5);
  size_t suffix = after;
  while (suffix < plain.size() && !isSuffix(std::string_view(plain).substr(suffix))) ++suffix;
  if (suffix == plain.size()) return std::nullopt;
  Entry entry{name, plain[role] == 'i', plain.substr(0, role) + plain.substr(after, suffix - after)};
  std::erase_if(entry.set, [](char c) { return kSeparators.contains(c); });
  return entry;
}

std::string namesOf(const std::vector<Entry>& entries) {
  std::string names;
  for (const Entry& entry : entries) names += cat(names.empty() ? "" : ", ", entry.name);
  return names;
}

Result<Entry> chooseImages(std::vector<Entry> images, Part part) {
  std::erase_if(images, [](const Entry& entry) { return !entry.holdsImages; });
  // A pair that names no part serves for both, but the training pair never stands in for the test pair.
  const bool isNamed = std::ranges::any_of(images, [&](const Entry& entry) { return entry.names(part); });
  std::vector<Entry> candidates = images;
  std::erase_if(candidates, [&](const Entry& entry) {
    return isNamed ? !entry.names(part) : entry.names(Part::train) || entry.names(Part::test);
  });
  if (candidates.empty()) {
    return fail("invalidData", "expected a file such as ", part == Part::train ? "train" : "t10k",
                "-images-idx3-ubyte but found ", images.empty() ? "no IDX images" : "only " + namesOf(images),
                "; give the images file itself");
  }
  if (std::ranges::count(candidates, candidates[0].set, &Entry::set) == std::ssize(candidates)) return candidates[0];
  return fail("invalidData", "there are several data sets (", namesOf(candidates),
              "); give the images file that you want");
}

Result<int> countClasses(const Shape& y, std::span<const double> labels, std::optional<int> declared) {
  int classes = declared.value_or(2);
  for (const double label : labels) {
    if (y.size() > 1 || label != std::floor(label) || label < 0 || label >= kMaxClasses) {
      return fail("invalidData", "a built-in model expects one class from 0 to ", kMaxClasses - 1,
                  " for each example but the labels have ", y.size() > 1 ? cat("the shape ", y) : cat(label),
                  "; for other targets, give the option network a spec file");
    }
    if (declared && label >= *declared) {
      return fail("invalidData", "the option schema has ", *declared, " labels, but an example has the class ", label);
    }
    classes = std::max(classes, static_cast<int>(label) + 1);
  }
  return classes;
}

}  // namespace

bool isIdxName(const std::string& name) { return entryOf(name).has_value(); }

Result<FileNames> findPair(std::vector<std::string> names, const std::optional<std::string>& given, Part part) {
  if (given && !isIdxName(*given)) return FileNames{*given};
  // An unpacked file comes ahead of its gzipped twin.
  std::ranges::sort(names);
  std::vector<Entry> entries;
  for (const std::string& name : names) {
    if (std::optional<Entry> entry = entryOf(name)) entries.push_back(std::move(*entry));
  }
  const Entry images = given ? entryOf(*given).value_or(Entry{}) : HG_TRY(chooseImages(entries, part));
  if (!images.holdsImages) return fail("invalidData", "the file holds labels; give the images file, or its folder");
  const auto labels =
      std::ranges::find_if(entries, [&](const Entry& own) { return !own.holdsImages && own.set == images.set; });
  return labels == entries.end() ? FileNames{images.name} : FileNames{images.name, labels->name};
}

Result<> checkPair(const FileNames& names, const Shape& x, const std::optional<Shape>& y) {
  if (x.empty() || elementCount(x) == 0)
    return fail("invalidData", names.images, ": expected examples but its shape is ", x);
  if (!y) {
    return fail("invalidData", "found no labels for ", names.images,
                "; name the pair alike, as in train-images-idx3-ubyte and train-labels-idx1-ubyte");
  }
  const int labels = y->empty() ? 0 : y->front();
  if (labels == x[0]) return {};
  return fail("invalidData", names.images, " holds ", x[0], " examples but ", names.labels.value_or(""), " holds ",
              labels, " labels; use a matching pair");
}

Result<Json> classifier(bool isConvolutional, const Shape& x, const Shape& y, std::span<const double> labels,
                        std::optional<int> declared) {
  const int classes = HG_TRY(countClasses(y, labels, declared));
  Shape input(x.begin() + 1, x.end());
  // Images get the channel axis that IDX leaves out.
  if (input.empty() || input.size() == 2) input.push_back(1);
  Json layers = Json::array();
  if (isConvolutional) {
    if (input.size() != 3 || std::min(input[0], input[1]) < 4) {
      return fail("invalidData",
                  "the option network cnn expects images of at least 4 by 4 pixels but got examples of the shape ",
                  input, "; use the option network mlp");
    }
    for (const int filters : {16, 32}) {
      layers.push(Json::object(
          {{"type", "conv2d"}, {"filters", filters}, {"kernel", 3}, {"padding", "same"}, {"activation", "relu"}}));
      layers.push(Json::object({{"type", "maxPool2d"}, {"size", 2}}));
    }
  }
  layers.push(Json::object({{"type", "flatten"}}));
  layers.push(Json::object({{"type", "dense"}, {"units", 128}, {"activation", "relu"}}));
  layers.push(Json::object({{"type", "dense"}, {"units", classes}}));
  return Json::object({{"input", input}, {"layers", layers}, {"loss", "crossEntropy"}});
}

Shape shapeFor(const Shape& input, const Shape& x) {
  if (x.empty()) return x;
  Shape ours(x.begin() + 1, x.end());
  Shape theirs = input;
  std::erase(ours, 1);
  std::erase(theirs, 1);
  const bool fits = ours.size() > 1 && theirs.size() > 1 ? ours == theirs : elementCount(ours) == elementCount(theirs);
  if (!fits) return x;
  Shape shaped = input;
  shaped.insert(shaped.begin(), x[0]);
  return shaped;
}

}  // namespace hg::idx
