#include "data/score/groups.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/shape.h"

namespace hg::score {
namespace {

/// Union-find, in which a row's parent is never after it.
std::vector<int> joined(std::vector<int> parents, std::span<const int> codes) {
  const auto rootOf = [&](int row) {
    while (parents[row] != row) row = parents[row] = parents[parents[row]];
    return row;
  };
  std::vector<int> seen(std::ranges::max(codes) + 1, -1);
  for (int row = 0; row < sizeOf(codes); ++row) {
    if (codes[row] < 0) continue;
    if (seen[codes[row]] < 0) seen[codes[row]] = row;
    const int a = rootOf(row);
    const int b = rootOf(seen[codes[row]]);
    parents[std::max(a, b)] = std::min(a, b);
  }
  for (int& parent : parents) parent = parents[parent];
  return parents;
}

/// Whether some class is in two groups, so that it can be both learned and scored.
bool spreadsAClass(std::span<const int> firsts, std::span<const int> classes) {
  std::vector<int> homes(std::ranges::max(classes) + 1, -1);
  for (int row = 0; row < sizeOf(classes); ++row) {
    if (classes[row] < 0) continue;
    const int home = std::exchange(homes[classes[row]], firsts[row]);
    if (home >= 0 && home != firsts[row]) return true;
  }
  return false;
}

bool leavesRoom(std::span<const int> firsts, const GroupPlan& plan, bool isFurther) {
  constexpr double kLargestShare = 0.7;
  std::vector<int> sizes(firsts.size());
  for (const int first : firsts) ++sizes[first];
  const auto count = sizeOf(sizes) - std::ranges::count(sizes, 0);
  if (count < 2 || (!plan.classes.empty() && !spreadsAClass(firsts, plan.classes))) return false;
  return !isFurther || (count >= plan.least && std::ranges::max(sizes) <= kLargestShare * sizeOf(firsts));
}

}  // namespace

Groups joinGroups(const GroupPlan& plan) {
  Groups groups{std::vector<int>(plan.columns.front().size())};
  for (int row = 0; row < sizeOf(groups.firsts); ++row) groups.firsts[row] = row;
  bool hasGroups = false;
  for (const std::span<const int> codes : plan.columns) {
    std::vector<int> next = joined(groups.firsts, codes);
    const bool isGiven = plan.isFirstGiven && groups.areKept.empty();
    const bool isTaken =
        isGiven || (next != groups.firsts && !(plan.isSingle && hasGroups) && leavesRoom(next, plan, hasGroups));
    groups.areKept.push_back(isTaken || next == groups.firsts ? 1 : 0);
    if (isTaken) groups.firsts = std::move(next);
    hasGroups |= isTaken;
  }
  return groups;
}

std::vector<int> firstCopies(std::span<const uint64_t> prints) {
  // Fingerprints are hashes already, and a table of nodes would allocate for each.
  std::vector<int> slots(std::bit_ceil(2 * prints.size()), -1);
  const size_t mask = slots.size() - 1;
  std::vector<int> firsts(prints.size());
  for (int row = 0; row < sizeOf(prints); ++row) {
    size_t slot = prints[row] & mask;
    while (slots[slot] >= 0 && prints[slots[slot]] != prints[row]) slot = (slot + 1) & mask;
    if (slots[slot] < 0) slots[slot] = row;
    firsts[row] = slots[slot];
  }
  return firsts;
}

}  // namespace hg::score
