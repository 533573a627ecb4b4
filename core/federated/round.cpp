#include "federated/round.h"

#include <algorithm>

#include "base/random.h"
#include "base/shape.h"

namespace hg::federated {
namespace {

bool holds(const std::vector<int>& group, int member) { return std::ranges::find(group, member) != group.end(); }

}  // namespace

std::vector<int> chooseMembers(std::vector<int> candidates, int count, uint64_t seed, int round, int attempt) {
  if (count >= sizeOf(candidates)) return candidates;
  const uint64_t draw = (static_cast<uint64_t>(round) << 32U) + static_cast<uint64_t>(attempt);
  Random(seed, RandomUse::streams, draw).shuffle(candidates);
  candidates.resize(count);
  return candidates;
}

std::vector<int> chooseSafeGroup(const std::vector<int>& candidates, const std::vector<std::vector<int>>& summed,
                                 int quorum) {
  std::vector<int> others = candidates;
  for (const std::vector<int>& group : summed) {
    std::erase_if(others, [&](int member) { return holds(group, member); });
  }
  if (sizeOf(others) >= quorum) return others;
  for (const std::vector<int>& group : summed) {
    if (std::ranges::all_of(group, [&](int member) { return holds(candidates, member); })) return group;
  }
  return others;
}

}  // namespace hg::federated
