// Who is asked to take part in a round.
#pragma once

#include <cstdint>
#include <vector>

namespace hg::federated {

/// `count` of the candidates, each as likely as any other, or all of them if there are no more. Each attempt at each
/// round has a draw of its own, so a coordinator that resumes needs no generator's state.
std::vector<int> chooseMembers(std::vector<int> candidates, int count, uint64_t seed, int round, int attempt);

/// Who may be asked for a secure sum of values that are the same each time, when those of `summed` may be known
/// already. Two sums over groups that partly overlap could be subtracted, so it is the candidates who are in none of
/// those groups, or if they are short of the quorum, one of the groups whole.
std::vector<int> chooseSafeGroup(const std::vector<int>& candidates, const std::vector<std::vector<int>>& summed,
                                 int quorum);

}  // namespace hg::federated
