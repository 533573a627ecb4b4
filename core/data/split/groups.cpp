#include "data/split/groups.h"

#include <algorithm>
#include <utility>

#include "data/pipeline/names.h"
#include "data/ranked.h"
#include "data/split/hash.h"
#include "data/split/rows.h"

namespace hg::data {
namespace {

using Role = SplitColumn::Role;

/// Whether some class is in two groups, so that it can be both learned and scored.
bool spreadsAClass(std::span<const int> firsts, std::span<const int> classes) {
  std::vector<int> homes(keyCount(classes), -1);
  for (int row = 0; row < sizeOf(classes); ++row) {
    if (classes[row] < 0) continue;
    const int home = std::exchange(homes[classes[row]], firsts[row]);
    if (home >= 0 && home != firsts[row]) return true;
  }
  return false;
}

/// Joins columns one at a time.
class Joiner {
 public:
  Joiner(const Examples& examples, const SplitOptions& options)
      : classes_(examples.classes), options_(options), firsts_(allRows(examples.count)) {}

  /// Gives whether the examples of each key are in one group afterwards.
  bool join(std::span<const int> keys, bool isForced) {
    RowSets sets(firsts_);
    sets.joinBy(keys);
    std::vector<int> next = std::move(sets).firsts();
    if (next != firsts_ || isForced) {
      if (!isForced && !leavesRoom(next)) return false;
      firsts_ = std::move(next);
      hasGroups_ = true;
    }
    joined_.push_back(keys);
    return true;
  }

  /// Groups are numbered as the columns first name them, and examples with no key come last.
  std::vector<int> numbers() const {
    if (!hasGroups_) return {};
    std::vector<int> ofFirst(firsts_.size(), -1);
    int count = 0;
    const auto number = [&](int row) {
      ofFirst[firsts_[row]] = ofFirst[firsts_[row]] < 0 ? count++ : ofFirst[firsts_[row]];
    };
    for (const std::span<const int> keys : joined_) {
      for (int row = 0; row < sizeOf(keys); ++row) {
        if (keys[row] >= 0) number(row);
      }
    }
    for (int row = 0; row < sizeOf(firsts_); ++row) number(row);
    return entriesAt(ofFirst, firsts_);
  }

  /// The keys of those examples that no column has a value for.
  std::vector<int> ofUnnamed(std::span<const int> keys) const {
    std::vector<int> own(keys.begin(), keys.end());
    for (const std::span<const int> named : joined_) {
      for (int row = 0; row < sizeOf(named); ++row) own[row] = named[row] < 0 ? own[row] : -1;
    }
    return own;
  }

 private:
  bool leavesRoom(std::span<const int> firsts) const {
    constexpr double kLargestShare = 0.7;
    if (hasGroups_ && options_.stability == Stability::independent) return false;
    std::vector<int> sizes(firsts.size());
    for (const int first : firsts) ++sizes[first];
    const int count = sizeOf(firsts) - repeatsIn(firsts);
    if (count < 2 || (!classes_.empty() && !spreadsAClass(firsts, classes_))) return false;
    return !hasGroups_ || (count >= options_.leastGroups && std::ranges::max(sizes) <= kLargestShare * sizeOf(firsts));
  }

  std::span<const int> classes_;
  const SplitOptions& options_;
  std::vector<int> firsts_;
  std::vector<std::span<const int>> joined_;
  bool hasGroups_ = false;
};

GroupColumn groupColumn(const SplitColumn& column) {
  GroupColumn group{&column};
  if (group.isNamed()) {
    group.people = {{column.codes.begin(), column.codes.end()}, keyCount(column.codes)};
    for (const std::string& level : column.levels) group.people.keys.push_back(foldLabel(level));
  } else {
    group.people = peopleIn(column);
  }
  const auto missing = static_cast<int>(std::ranges::count(column.codes, -1));
  group.repeats = sizeOf(column.codes) - missing - distinctKeys(group.people.codes);
  return group;
}

/// Groups in the order of one column's codes, and then the examples that have none.
std::vector<int> numbersOf(const People& people) {
  std::vector<int> numbers = people.codes;
  int next = people.count;
  for (int& number : numbers) number = number < 0 ? next++ : number;
  return numbers;
}

}  // namespace

People peopleIn(const SplitColumn& identifier) {
  People people{{identifier.codes.begin(), identifier.codes.end()}};
  if (identifier.levels.empty()) {
    people.count = keyCount(people.codes);
    return people;
  }
  std::vector<uint64_t> hashes;
  for (const std::string& level : identifier.levels) {
    std::string& key = people.keys.emplace_back(foldName(level));
    std::erase_if(key, [](char sign) { return sign == '.' || sign == '(' || sign == ')' || sign == '+'; });
    hashes.push_back(hashOfText(key));
  }
  std::vector<int> recode = firstCopies(hashes);
  for (int level = 0; level < sizeOf(recode); ++level) {
    if (recode[level] == level) std::swap(people.keys[people.count], people.keys[level]);
    recode[level] = recode[level] == level ? people.count++ : recode[recode[level]];
  }
  people.keys.resize(people.count);
  for (int& code : people.codes) code = code < 0 ? code : recode[code];
  return people;
}

Groups findGroups(const Examples& examples, std::span<const int> originals, const SplitOptions& options) {
  const bool isSingle = options.stability == Stability::independent;
  Groups groups;
  // After the user's own comes the finest, so that patients are kept apart even where their doctors cannot be.
  std::vector<Ranked> order;
  for (const SplitColumn& column : examples.columns) {
    if (column.role != Role::group && column.role != Role::identifier) continue;
    const GroupColumn& group = groups.columns.emplace_back(groupColumn(column));
    const double rank = group.isNamed() ? examples.count + 1 : isSingle ? group.repeats : group.people.count;
    if (group.isNamed() || group.repeats > 0) order.push_back({rank, sizeOf(groups.columns) - 1});
  }
  if (order.empty() && originals.empty()) return groups;
  sortFalling(order);

  Joiner joiner(examples, options);
  for (const Ranked& next : order) {
    GroupColumn& group = groups.columns[next.example];
    if (group.isNamed() && group.repeats == 0 && group.column->name.empty()) continue;
    group.isKept = joiner.join(group.people.codes, group.isNamed());
    if (group.isKept) groups.kept.push_back(next.example);
  }
  if (originals.empty() || isSingle) {
    const bool isAlone = order.size() == 1 && groups.kept.size() == 1 && groups.columns[groups.kept[0]].isNamed();
    groups.numbers = isAlone ? numbersOf(groups.columns[groups.kept[0]].people) : joiner.numbers();
    return groups;
  }
  if (!groups.kept.empty()) {
    Joiner apart = joiner;
    const std::vector<int> loose = apart.ofUnnamed(originals);
    apart.join(loose, true);
    groups.unjoined = apart.numbers();
  }
  groups.keepsCopies = joiner.join(originals, !examples.originals.empty());
  groups.numbers = joiner.numbers();
  if (distinctKeys(groups.unjoined) <= distinctKeys(groups.numbers)) groups.unjoined.clear();
  return groups;
}

}  // namespace hg::data
