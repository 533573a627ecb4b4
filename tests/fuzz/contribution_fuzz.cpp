// A round's unmasked contributions: whatever is accepted adds up to finite weights. The first byte picks the strategy.
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "federated/aggregate.h"
#include "federated/strategy.h"
#include "fuzz/fuzz.h"

namespace hg::fuzz {

Result<> tryInput(Bytes input) {
  using federated::ServerStrategy;
  constexpr size_t kContributionBytes = 24;
  if (input.empty()) return {};
  const ServerStrategy strategy{static_cast<ServerStrategy::Type>(input[0] % 4), 0, 0.1, 0.9, 0.99, 1e-3, 0.49};
  federated::RoundForm form{.update = 2, .sums = 1, .maxExamples = 1 << 24};
  if (strategy.type == ServerStrategy::Type::trimmedMean) form.trim = strategy.trim;
  federated::RoundSum sum(form);
  bool hasAny = false;
  for (size_t start = 1; start < input.size(); start += kContributionBytes) {
    if (sum.add(input.subspan(start, std::min(kContributionBytes, input.size() - start)))) hasAny = true;
  }
  const federated::RoundTotal total = std::move(sum).finish();
  require(std::isfinite(total.sums[0]), "the sums stay finite");
  const std::vector<federated::WeightStretch> layout{{1}, {1, federated::WeightRole::variance}};
  const auto next = applyRound(strategy, {.values = std::vector<float>{0, 1}}, layout, total.update, total.divisor, 1);
  require(next.has_value() == hasAny, "what was accepted can be applied");
  require(!next || next->values[1] >= 0, "a variance stays positive");
  return {};
}

}  // namespace hg::fuzz
