#include "data/image/parts.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/shape.h"

namespace hg::image {
namespace {

constexpr std::string_view kContainerWords =
    "image images img imgs jpeg jpg png jpegimages photo photos picture pictures pics file files folder data dataset "
    "set sets split all raw original 图片 图像";

Part partOfWord(std::string_view word) {
  for (const std::string_view ending : {"dataset", "set", "data", "images", "集"}) {
    if (word.ends_with(ending)) word.remove_suffix(ending.size());
  }
  if (isOneOf(word, "train training trainval trn treino entrenamiento 训练 訓練 学習 학습 훈련")) return Part::train;
  if (isOneOf(word, "val valid validate validation dev eval evaluation validación validação 验证 驗證 検証 검증"))
    return Part::validation;
  const bool isTest = isOneOf(word,
                              "test tests testing teste prueba holdout pred predict prediction predictions inference "
                              "unlabeled unlabelled 测试 測試 テスト 테스트");
  return isTest ? Part::test : Part::none;
}

struct Folder {
  std::string_view name;
  /// The length of its path.
  size_t end = 0;
  int parent = -1;
  std::vector<int> children = {};
  bool hasFiles = false;
  PartName named = {};
  /// Whether its name says a part and no more, or just what another part's says too.
  bool isPlain = false;
  /// The folder that gives it its part, which may be itself, or -1.
  int partFolder = -1;
};

/// What the folders in one folder are named for.
struct Company {
  int heldOut = 0;
  int others = 0;
  /// The others that hold only photos, and are named for what those show.
  int classes = 0;
  bool hasTrainingPart = false;
};

class Tree {
 public:
  explicit Tree(Paths paths) {
    for (const std::string& path : paths) homes_.push_back(add(folderOf(path)));
    for (const int home : homes_) folders_[home].hasFiles = true;
    // A folder around everything is no part of the set, whatever its name.
    while (!folders_[root_].hasFiles && folders_[root_].children.size() == 1) root_ = folders_[root_].children[0];
    weighNames();
    mark([&](const Folder& folder) { return isTrainingPart(folder); });
    for (const Folder& folder : folders_) {
      if (folder.partFolder >= 0) hasTrainingPart_ = companies_[folder.parent].hasTrainingPart = true;
    }
    mark([&](const Folder& folder) { return isHeldOutPart(folder); });
  }

  std::vector<PartFolder> parts() const {
    std::vector<PartFolder> parts(homes_.size());
    for (size_t i = 0; i < homes_.size(); ++i) {
      if (folders_[homes_[i]].partFolder < 0) continue;
      const Folder& folder = folders_[folders_[homes_[i]].partFolder];
      parts[i] = {folder.named.part, folders_[folder.parent].end, folder.end};
    }
    return parts;
  }

 private:
  /// A folder comes after the one that it is in.
  int add(std::string_view path) {
    int at = 0;
    for (size_t start = 0; start < path.size(); start = folders_[at].end) {
      const size_t end = folderEnd(path, start);
      const std::string_view name = path.substr(start, end - 1 - start);
      const auto [entry, isNew] = positions_.try_emplace({at, name}, sizeOf(folders_));
      if (isNew) {
        folders_[at].children.push_back(entry->second);
        folders_.push_back({.name = name, .end = end, .parent = at});
      }
      at = entry->second;
    }
    return at;
  }

  void weighNames() {
    std::set<std::pair<bool, std::string_view>> rests;
    for (int i = root_ + 1; i < sizeOf(folders_); ++i) {
      const PartName& named = folders_[i].named = partNamed(folders_[i].name);
      if (named.part != Part::none) rests.emplace(isHeldOut(named.part), named.rest);
    }
    companies_.resize(folders_.size());
    for (int i = root_ + 1; i < sizeOf(folders_); ++i) {
      Folder& folder = folders_[i];
      const auto& [part, rest] = folder.named;
      folder.isPlain = part != Part::none && (rest.empty() || rests.contains({!isHeldOut(part), rest}));
      if (!folder.isPlain) {
        ++companies_[folder.parent].others;
        if (part == Part::none && folder.children.empty() && !isContainer(folder.name)) {
          ++companies_[folder.parent].classes;
        }
      } else if (isHeldOut(part)) {
        ++companies_[folder.parent].heldOut;
        hasHeldOutName_ = true;
      }
    }
  }

  template <class Test>
  void mark(Test isPart) {
    for (int i = root_ + 1; i < sizeOf(folders_); ++i) {
      Folder& folder = folders_[i];
      if (folders_[folder.parent].partFolder >= 0) {
        folder.partFolder = folders_[folder.parent].partFolder;
      } else if (isPart(folder)) {
        folder.partFolder = i;
      }
    }
  }

  bool isTrainingPart(const Folder& folder) const {
    if (folder.named.part != Part::train) return false;
    const Company& company = companies_[folder.parent];
    const bool hasFolders = !folder.children.empty();
    if (company.heldOut > 0) return hasFolders || (folder.isPlain && company.classes < 2);
    return folder.isPlain && hasFolders && (hasHeldOutName_ || company.others == 0);
  }

  bool isHeldOutPart(const Folder& folder) const {
    if (!isHeldOut(folder.named.part)) return false;
    const Company& company = companies_[folder.parent];
    if (hasTrainingPart_) return folder.isPlain || company.hasTrainingPart;
    if (folder.parent != root_) return false;
    // With no training part, "valid" may be a class beside "invalid", and "test" beside "homework".
    const std::vector<int>& siblings = folders_[root_].children;
    if (std::ranges::any_of(siblings, [&](int i) { return isHeldOutOf(folder, i); })) return true;
    if (!folder.isPlain) return false;
    const bool hasImages = std::ranges::any_of(siblings, [&](int i) { return isContainer(folders_[i].name); });
    if (folder.children.empty()) return hasImages && company.others == 1;
    return company.others == 0 || hasImages || sharedNames(folder, root_) > 0;
  }

  /// How many of a folder's folders have a namesake in another.
  int sharedNames(const Folder& folder, int other) const {
    const auto isShared = [&](int child) { return positions_.contains({other, folders_[child].name}); };
    return static_cast<int>(std::ranges::count_if(folder.children, isShared));
  }

  /// Whether a folder holds the classes of its one sibling, as "rps-test-set" or "test" does those of "rps".
  bool isHeldOutOf(const Folder& folder, int sibling) const {
    const Folder& whole = folders_[sibling];
    if (whole.named.part != Part::none || sharedNames(folder, sibling) < 2) return false;
    if (!folder.named.rest.empty()) return folder.named.rest == whole.named.rest;
    return companies_[root_].others == 1 && !isOneOf(whole.named.rest, "invalid notvalid control controls reference");
  }

  std::vector<Folder> folders_{1};
  std::map<std::pair<int, std::string_view>, int> positions_;
  std::vector<Company> companies_;
  /// The folder of each path.
  std::vector<int> homes_;
  int root_ = 0;
  bool hasHeldOutName_ = false;
  bool hasTrainingPart_ = false;
};

}  // namespace

PartName partNamed(std::string_view name) {
  PartName named;
  for (const std::string& word : wordsOf(name)) {
    const Part part = partOfWord(word);
    if (part == Part::none) {
      if (!isOneOf(word, kContainerWords) && word != "v") named.rest += word;
    } else if (named.part == Part::none) {
      named.part = part;
    } else if (isHeldOut(part) != isHeldOut(named.part)) {
      return {};
    }
  }
  return named;
}

bool isContainer(std::string_view name) {
  const std::vector<std::string> words = wordsOf(name);
  return !words.empty() && std::ranges::all_of(words, [](const auto& word) { return isOneOf(word, kContainerWords); });
}

std::vector<PartFolder> findParts(Paths paths) { return Tree(paths).parts(); }

}  // namespace hg::image
