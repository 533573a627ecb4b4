#include "data/split/draw.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "data/pipeline/names.h"
#include "data/split/hash.h"
#include "data/split/rows.h"

namespace hg::data {
namespace {

using Role = SplitColumn::Role;

std::vector<uint64_t> hashesOfCells(const Examples& examples, bool hasGroupColumn) {
  if (!examples.hashes.empty()) return {examples.hashes.begin(), examples.hashes.end()};
  std::multimap<std::string, const SplitColumn*> byName;
  for (const SplitColumn& column : examples.columns) {
    if (column.role == Role::input || column.role == Role::target) byName.emplace(foldName(column.name), &column);
  }
  RowHasher hasher(examples.count);
  for (const auto& [name, column] : byName) {
    std::vector<std::string> labels;
    for (const std::string& level : column->levels) labels.push_back(foldLabel(level));
    if (!column->isCoded()) {
      hasher.addNumbers(column->values);
    } else if (labels.empty() && keyCount(column->codes) > 0) {
      hasher.addCodes(column->codes);
    } else {
      hasher.addTexts(labels, column->codes);
    }
  }
  // A row that goes by its cells has an empty one in the group column.
  for (uint64_t& hash : hasher.hashes) hash = hasGroupColumn ? hashed(hash, 0) : hash;
  return std::move(hasher.hashes);
}

/// Gives each member of a group the hash of the group's least value in the first column that has one, or else the least
/// of the members' own. No sorting of the file changes either. Gives which examples are in such a group.
std::vector<uint8_t> hashGroups(const Groups& groups, std::vector<uint64_t>& hashes) {
  std::vector<uint8_t> areGrouped(hashes.size());
  if (groups.numbers.empty()) return areGrouped;
  const RowLists lists(groups.numbers, sizeOf(hashes));
  for (int group = 0; group < lists.size(); ++group) {
    uint64_t hash = UINT64_MAX;
    for (const int row : lists[group]) hash = std::min(hash, hashes[row]);
    int least = -1;
    for (size_t i = 0; i < groups.kept.size() && least < 0; ++i) {
      const auto& [codes, count, keys] = groups.columns[groups.kept[i]].people;
      for (const int row : lists[group]) {
        const int code = codes[row];
        if (code >= 0 && (least < 0 || (keys.empty() ? code < least : keys[code] < keys[least]))) least = code;
      }
      if (least >= 0) hash = hashed(0, keys.empty() ? least : hashOfText(keys[least]));
    }
    for (const int row : lists[group]) {
      hashes[row] = hash;
      areGrouped[row] = least >= 0 || lists[group].size() > 1 ? 1 : 0;
    }
  }
  return areGrouped;
}

}  // namespace

Split drawByHash(const Examples& examples, std::span<const int> rows, const Groups& groups, const Shares& shares,
                 uint64_t seed) {
  std::vector<uint64_t> hashes = hashesOfCells(examples, !groups.kept.empty());
  const std::vector<uint8_t> areGrouped = hashGroups(groups, hashes);
  const std::vector<int> firsts = firstCopies(hashes);
  std::vector<int> twins(examples.count);
  const bool isMarked = std::ranges::contains(examples.given, Part::test);
  // Where the training examples are marked too, those with no mark lie beside the parts, and are drawn as usual.
  const bool drawsRest = !isMarked || std::ranges::contains(examples.given, Part::train);

  Split split;
  for (const int row : rows) {
    // Each twin has a draw of its own, or a table of a few categories would lose whole combinations.
    const int turn = areGrouped[row] != 0 || !examples.originals.empty() ? 0 : twins[firsts[row]]++;
    const double draw = Random(hashed(seed, hashes[row]), RandomUse::split, turn).uniform();
    Part part = isMarked ? examples.given[row] : Part::none;
    if (part == Part::none && drawsRest && draw < shares.test) part = Part::test;
    if (part == Part::none && draw >= 1 - shares.validation) part = Part::validation;
    (part == Part::test ? split.test : part == Part::validation ? split.validation : split.train).push_back(row);
  }
  return split;
}

}  // namespace hg::data
