#include "data/photos/label_table.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/shape.h"
#include "base/suggest.h"
#include "data/pipeline/names.h"

namespace hg::photos {
namespace {

using image::Part;

constexpr std::string_view kImageWords = "file filename filepath path image img photo picture id";
/// A column's whole name without its spaces, from the surest.
constexpr std::array<std::string_view, 3> kClassNames{"label labels class classes classname labelname 标签 类别",
                                                      "category target y classid labelid categoryid",
                                                      "species breed diagnosis dx type kind"};
constexpr std::string_view kSubjectWords = "patient subject person participant individual animal lesion specimen video";
/// With fewer people or things than this, keeping each on one side would leave little to train or to score.
constexpr int kLeastSubjects = 5;
/// This many held-out photos of one class, and none of another, have only a placeholder.
constexpr int kLeastPlaceholders = 10;
constexpr int kSampledRows = 2000;

bool isIndexName(const std::string& name) { return name.empty() || name == "index" || name.starts_with("unnamed"); }

/// "none" and "unknown" may well be classes.
bool isMissing(const std::string& cell) {
  return cell.empty() || image::isOneOf(cell, "NA N/A #N/A NaN nan NULL null");
}

/// 1 or 0 for a cell that ticks a class or leaves it, and otherwise -1.
int tickOf(const std::string& cell) {
  const std::string word = image::lowerAscii(cell);
  if (word == "1" || word == "true") return 1;
  return word == "0" || word == "false" || word.empty() ? 0 : -1;
}

/// What the tables of training photos have said so far, in folded form.
struct Trained {
  std::set<std::string> columns;
  std::set<std::string> classes;
};

class Table {
 public:
  Table(const std::string& path, const image::Cells& cells, const image::Finder& finder)
      : path_(path), finder_(finder), part_(image::partOfLabels(path)) {
    for (const std::vector<std::string>& row : cells) {
      if (std::ranges::all_of(row, &std::string::empty)) continue;
      rows_.push_back(row);
      columns_ = std::max(columns_, sizeOf(row));
    }
    for (std::vector<std::string>& row : rows_) row.resize(columns_);
  }

  /// Finds the column that names the most photos, and the header above its first. Says whether it names enough.
  bool findPhotos(int photos) {
    const int step = ceilDiv(std::max(sizeOf(rows_), 1), kSampledRows);
    int most = 0;
    int best = 0;
    for (int column = 0; column < columns_; ++column) {
      std::set<int> found;
      for (int row = 0; row < sizeOf(rows_); row += step) found.insert(photoOf(rows_[row][column]));
      found.erase(-1);
      // A count of the rows may match numbered photos as well as their real names do.
      const int unnamed = isIndexName(data::foldName(rows_[0][column])) ? 1 : 2;
      const int weight = image::hasWordOf(image::wordsOf(rows_[0][column]), kImageWords) ? 4 : unnamed;
      if (weight * sizeOf(found) <= best) continue;
      most = sizeOf(found);
      best = weight * most;
      image_ = column;
    }
    if (most == 0 || 2 * most * step < std::min(sizeOf(rows_) - 1, photos / 2)) return false;
    takeHeader();
    for (const std::vector<std::string>& row : rows_) photos_.push_back(photoOf(row[image_]));
    for (std::vector<std::string>& row : rows_) {
      for (std::string& cell : row) cell = data::tidyLabel(cell);
    }
    return true;
  }

  /// Says whether the table has classes, as one of photos to predict for has not.
  Result<bool> findClasses(const std::optional<std::string>& target) {
    if (target) {
      const std::optional<int> named = data::nameFinder(header_)(*target);
      if (!named) return data::unknownColumn(*target, header_, "target");
      label_ = *named;
      return true;
    }
    const bool areAllClasses = image::isRoboflowClasses(path_);
    std::vector<int> others;
    for (int column = 0; column < columns_; ++column) {
      if (column != image_ && (areAllClasses || mayHoldClasses(column))) others.push_back(column);
    }
    std::ranges::copy_if(others, std::back_inserter(ticks_), [&](int column) {
      return std::ranges::all_of(rows_, [&](const auto& row) { return tickOf(row[column]) >= 0; });
    });
    const bool isOneHot = ticks_.size() > (areAllClasses ? 0 : 1) && 2 * rowsWithOneTick() > sizeOf(rows_);
    // A class may itself be called "target", but two ticks in a row show columns that are no classes.
    if (isOneHot && ticks_ == others && (areAllClasses || rowsWithOneTick() == sizeOf(rows_))) return true;
    label_ = namedColumn(others);
    if (label_ >= 0 || isOneHot) return true;
    if (ticks_.size() > 1 && ticks_ == others) {
      return fail("invalidData", path_, " gives most photos several classes or none, and a model gives each one; ",
                  "choose one column with the option target");
    }
    std::erase_if(others, [&](int column) { return 2 * distinct(column) > std::max(sizeOf(rows_), 4); });
    if (others.size() == 1) label_ = others[0];
    if (others.size() < 2) return label_ >= 0;
    return fail("invalidData", path_, " has the columns ", data::listNames(header_),
                "; say which holds the classes with the option target");
  }

  /// Whether it gives held-out photos something other than the classes that they are trained on: their sex or their
  /// width, or one placeholder for all.
  bool isBeside(const Trained& trained) const {
    const auto isHeld = [&](int photo) { return photo < 0 || image::isHeldOut(finder_.partOf(photo)); };
    if (trained.classes.empty() || (!image::isHeldOut(part_) && !std::ranges::all_of(photos_, isHeld))) return false;
    if (label_ < 0) return false;
    const bool isNamedAlike = !hasHeader_ || trained.columns.contains(columnOfClasses()) || namedColumn({label_}) >= 0;
    const bool isPlaceholder = distinct(label_) == 1 && sizeOf(rows_) >= kLeastPlaceholders;
    const auto isTrained = [&](const auto& row) { return trained.classes.contains(data::foldLabel(row[label_])); };
    const bool mayBeAlike = isNamedAlike || trained.columns.contains("");
    return !mayBeAlike || isPlaceholder || std::ranges::none_of(rows_, isTrained);
  }

  void addTo(Trained& trained) const {
    if (image::isHeldOut(part_)) return;
    trained.columns.insert(columnOfClasses());
    for (const std::vector<std::string>& row : rows_) {
      for (const std::string& label : classesOf(row)) trained.classes.insert(data::foldLabel(label));
    }
  }

  /// Leaves alone the photos that an earlier table has labelled.
  void fill(std::vector<Row>& labels) const {
    const int parts = findColumn([&](int column) { return holdsParts(column); });
    const int subjects = findColumn([&](int c) { return namesSubjects(c) && distinct(c) >= kLeastSubjects; });
    const int flags = findColumn([&](int column) { return flagsPart(column); });
    std::vector<bool> isMine(labels.size());
    for (size_t i = 0; i < rows_.size(); ++i) {
      if (photos_[i] < 0) continue;
      Row& row = labels[photos_[i]];
      const std::vector<std::string> classes = classesOf(rows_[i]);
      if (classes.empty() || (!row.label.empty() && !isMine[photos_[i]])) continue;
      if (classes.size() > 1 || (!row.label.empty() && row.label != classes[0])) {
        row.reason = cat(path_, " gives it several classes, and a model gives one");
      }
      isMine[photos_[i]] = true;
      row.label = classes[0];
      row.part = parts < 0 ? part_ : image::partNamed(rows_[i][parts]).part;
      if (parts < 0 && flags >= 0) row.part = isFlaggedOut(rows_[i], flags) ? Part::test : Part::train;
      if (subjects >= 0) row.group = rows_[i][subjects];
    }
  }

 private:
  /// The one photo that a cell names, or -1. A table of training photos names none that is held out.
  int photoOf(const std::string& cell) const {
    if (cell.empty()) return -1;
    const std::vector<int> found =
        finder_.find(cell, image::folderOf(path_), part_ == Part::none ? Part::train : part_);
    const bool isOurs = found.size() == 1 && (part_ != Part::train || !image::isHeldOut(finder_.partOf(found[0])));
    return isOurs ? found[0] : -1;
  }

  /// The header is the first row below any title, unless that names an image.
  void takeHeader() {
    const auto first = std::ranges::find_if(rows_, [&](const auto& row) {
      const auto filled = columns_ - std::ranges::count(row, "");
      return photoOf(row[image_]) >= 0 || filled > 1 || (filled == 1 && row[0].empty());
    });
    hasHeader_ = photoOf((*first)[image_]) < 0 && !image::looksLikeImage((*first)[image_]);
    for (int column = 0; column < columns_; ++column) {
      header_.push_back(hasHeader_ ? data::tidyLabel((*first)[column]) : cat("column", column + 1));
    }
    rows_.erase(rows_.begin(), first + (hasHeader_ ? 1 : 0));
  }

  template <class Test>
  int findColumn(Test isWanted) const {
    for (int column = 0; column < columns_; ++column) {
      if (column != image_ && column != label_ && isWanted(column)) return column;
    }
    return -1;
  }

  int namedColumn(const std::vector<int>& columns) const {
    for (const std::string_view names : kClassNames) {
      for (const int column : columns) {
        if (image::isOneOf(data::foldName(header_[column]), names)) return column;
      }
    }
    return -1;
  }

  int distinct(int column) const {
    std::set<std::string_view> cells;
    for (const std::vector<std::string>& row : rows_) cells.insert(row[column]);
    return sizeOf(cells);
  }

  bool holdsParts(int column) const {
    const auto partIn = [&](const auto& row) { return image::partNamed(row[column]).part; };
    return std::ranges::all_of(rows_, [&](const auto& row) { return partIn(row) != Part::none; });
  }

  bool isFlaggedOut(const std::vector<std::string>& row, int column) const {
    return (tickOf(row[column]) == 1) == image::isHeldOut(image::partNamed(header_[column]).part);
  }

  /// Such as is_valid or is_train. One that would hold out most photos says something else, as that they are sound.
  bool flagsPart(int column) const {
    const auto [part, rest] = image::partNamed(header_[column]);
    if (part == Part::none || rest != "is" || label_ < 0) return false;
    const auto held = std::ranges::count_if(rows_, [&](const auto& row) { return isFlaggedOut(row, column); });
    return 2 * held <= sizeOf(rows_) &&
           std::ranges::all_of(rows_, [&](const auto& row) { return tickOf(row[column]) >= 0; });
  }

  /// A column "animal" or "person" of a few values may well.
  bool mayHoldClasses(int column) const {
    const std::string name = data::foldName(header_[column]);
    if (isIndexName(name) || holdsParts(column)) return false;
    return !namesSubjects(column) || (image::isOneOf(name, "animal person") && distinct(column) < kLeastSubjects);
  }

  /// Its folded name, or nothing if it has none or there is one for each class.
  std::string columnOfClasses() const { return hasHeader_ && label_ >= 0 ? data::foldName(header_[label_]) : ""; }

  /// Such as patient_id. In a table with no other column, that is the class.
  bool namesSubjects(int column) const {
    std::vector<std::string> words = image::wordsOf(header_[column]);
    std::erase_if(words, [](const std::string& word) { return image::isOneOf(word, "id no number name"); });
    if (words.size() == 1 && words[0].ends_with("id")) words[0].resize(words[0].size() - 2);
    return columns_ > 2 && words.size() == 1 && image::hasWordOf(words, kSubjectWords);
  }

  int rowsWithOneTick() const {
    return static_cast<int>(std::ranges::count_if(rows_, [&](const auto& row) {
      return std::ranges::count_if(ticks_, [&](int column) { return tickOf(row[column]) == 1; }) == 1;
    }));
  }

  std::vector<std::string> classesOf(const std::vector<std::string>& row) const {
    if (label_ >= 0) return isMissing(row[label_]) ? std::vector<std::string>() : std::vector{row[label_]};
    std::vector<std::string> classes;
    for (const int column : ticks_) {
      // Roboflow ticks this for a photo that nobody has labelled.
      if (tickOf(row[column]) == 1 && header_[column] != "Unlabeled") classes.push_back(header_[column]);
    }
    return classes;
  }

  const std::string& path_;
  const image::Finder& finder_;
  Part part_;
  image::Cells rows_;
  int columns_ = 0;
  std::vector<std::string> header_;
  bool hasHeader_ = false;
  /// The photo of each row, or -1.
  std::vector<int> photos_;
  int image_ = -1;
  /// The column of classes, or else -1 and a column for each class.
  int label_ = -1;
  std::vector<int> ticks_;
};

}  // namespace

Result<TableLabels> readLabelTables(image::Paths paths, std::span<const LabelTable> tables, const image::Finder& finder,
                                    int photos, const std::optional<std::string>& target) {
  TableLabels labels{std::vector<Row>(photos), {}};
  Trained trained;
  Result<> outcome;
  if (target) outcome = fail("invalidOption", "the option target names a column, but no table lists the photos");
  // The ids of training photos may recur among the others, so their tables go first.
  for (const Part part : {Part::train, Part::validation, Part::test, Part::none}) {
    for (const LabelTable& given : tables) {
      const std::string& path = paths[given.file];
      // Kaggle's sample submission has made-up classes.
      if (image::partOfLabels(path) != part || image::lowerAscii(image::baseNameOf(path)).contains("submission"))
        continue;
      Table table(path, given.cells, finder);
      if (!table.findPhotos(photos)) continue;
      const Result<bool> hasClasses = table.findClasses(target);
      if (!hasClasses && !image::isHeldOut(part)) outcome = std::unexpected(hasClasses.error());
      if (!hasClasses.value_or(false) || table.isBeside(trained)) continue;
      table.addTo(trained);
      table.fill(labels.rows);
      labels.tables.push_back(given.file);
    }
  }
  if (labels.tables.empty()) HG_TRY(std::move(outcome));
  std::map<std::string, std::string> spellings;
  for (Row& row : labels.rows) row.label = spellings.try_emplace(data::foldLabel(row.label), row.label).first->second;
  return labels;
}

}  // namespace hg::photos
