// The commands of a federation's rounds: its task, the choice of members, the running sum and the strategies.
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "abi/modules.h"
#include "federated/aggregate.h"
#include "federated/round.h"
#include "federated/strategy.h"
#include "federated/task.h"

namespace hg::abi {
namespace {

using namespace federated;

/// A coordinator has an instance of its own, and one collection at a time.
using OpenSum = std::optional<RoundSum>;

struct Draw {
  std::vector<int> candidates;
  int count = 0;
  uint64_t seed = 0;
  int round = 0;
  int attempt = 0;
  void declare(Fields& f) {
    f.add("candidates", candidates);
    f.add("count", count);
    f.add("seed", seed);
    f.add("round", round);
    f.add("attempt", attempt);
  }
};

std::vector<int> drawMembers(const Draw& draw) {
  return chooseMembers(draw.candidates, draw.count, draw.seed, draw.round, draw.attempt);
}

struct SummedGroups {
  std::vector<int> candidates;
  std::vector<std::vector<int>> summed;
  int quorum = 0;
  void declare(Fields& f) {
    f.add("candidates", candidates);
    f.add("summed", summed);
    f.add("quorum", quorum);
  }
};

std::vector<int> safeGroup(const SummedGroups& known) {
  return chooseSafeGroup(known.candidates, known.summed, known.quorum);
}

void beginSum(OpenSum& sum, const RoundForm& form) { sum.emplace(form); }

Result<> addToSum(OpenSum& sum, ArrayView<uint8_t> contribution) {
  if (!sum) return fail("internal", "no sum has begun");
  return sum->add(contribution);
}

Result<RoundTotal> finishSum(OpenSum& open) {
  OpenSum sum = std::exchange(open, {});
  if (!sum) return fail("internal", "no sum has begun");
  return std::move(*sum).finish();
}

struct FinishedRound {
  ServerStrategy strategy;
  SharedWeights weights;
  std::vector<WeightStretch> layout;
  ArrayView<double> total;
  double divisor = 0;
  int round = 0;
  void declare(Fields& f) {
    f.add("strategy", strategy);
    weights.declare(f);
    f.add("layout", layout);
    f.add("total", total);
    f.add("divisor", divisor);
    f.add("round", round);
  }
};

Result<SharedWeights> nextWeights(FinishedRound request) {
  auto& [strategy, weights, layout, total, divisor, round] = request;
  return applyRound(strategy, std::move(weights), layout, total, divisor, round);
}

struct TrainedWeights {
  ArrayView<float, uint8_t> before;
  ArrayView<float> after;
  void declare(Fields& f) {
    f.add("before", before).help("The payload that the coordinator sent.");
    f.add("after", after);
  }
};

Result<TypedArray<float>> localUpdate(const TrainedWeights& weights) {
  return updateBetween(weights.before, weights.after);
}

constexpr std::array kCommands{
    command<checkTask>("checkTask"),     command<drawMembers>("drawMembers"), command<safeGroup>("safeGroup"),
    command<beginSum>("beginSum"),       command<addToSum>("addToSum"),       command<finishSum>("finishSum"),
    command<nextWeights>("nextWeights"), command<localUpdate>("localUpdate"),
};

}  // namespace

Commands roundCommands() { return kCommands; }

}  // namespace hg::abi
