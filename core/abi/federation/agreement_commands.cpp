// The commands by which sites settle their names, their units and their pooled statistics.
#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "abi/modules.h"
#include "federated/agreement.h"
#include "federated/statistics.h"
#include "federated/units.h"

namespace hg::abi {
namespace {

using namespace agreement;

struct Accounts {
  std::vector<SiteAccount> accounts;
  int fewestSummed = 1;
  void declare(Fields& f) {
    f.add("accounts", accounts);
    f.add("fewestSummed", fewestSummed);
  }
};

Result<Agreed> agreeOnNames(Accounts request) { return agree(std::move(request.accounts), request.fewestSummed); }

TypedArray<Moments, double> measureMoments(ArrayView<double> values) {
  std::vector<Moments> moments(1);
  for (const double value : values) moments[0].add(value);
  return moments;
}

TypedArray<CarriedMoments, double> carryMoments(ArrayView<Moments, double> all) {
  TypedArray<CarriedMoments, double> sums;
  for (const Moments& moments : all) sums.push_back(carry(moments));
  return sums;
}

bool areCarried(ArrayView<CarriedMoments, double> all) {
  return std::ranges::all_of(all, [](const CarriedMoments& sums) { return isCarried(sums); });
}

TypedArray<Moments, double> poolMoments(ArrayView<CarriedMoments, double> all) {
  TypedArray<Moments, double> pooled;
  for (const CarriedMoments& sums : all) pooled.push_back(pool(sums));
  return pooled;
}

using Bounds = std::array<double, 2>;
using BoundedSums = std::array<double, kBoundedLength>;

DeclaredRange rangeOf(const Bounds& bounds) { return {bounds[0], bounds[1]}; }

struct RangedValues {
  ArrayView<double> values;
  Bounds range{};
  void declare(Fields& f) {
    f.add("values", values);
    f.add("range", range);
  }
};

BoundedSums sumBounded(const RangedValues& request) { return boundedSums(request.values, rangeOf(request.range)); }

struct NoisySums {
  ArrayView<BoundedSums, double> sums;
  std::vector<Bounds> ranges;
  double noise = 0;
  void declare(Fields& f) {
    f.add("sums", sums);
    f.add("ranges", ranges);
    f.add("noise", noise);
  }
};

TypedArray<Moments, double> poolBoundedMoments(const NoisySums& request) {
  TypedArray<Moments, double> pooled;
  for (const BoundedSums& sums : request.sums) {
    pooled.push_back(poolBounded(sums, rangeOf(request.ranges.at(pooled.size())), request.noise));
  }
  return pooled;
}

struct MeasureValues {
  ArrayView<double> values;
  int measures = 0;
  void declare(Fields& f) {
    f.add("values", values);
    f.add("measures", measures).help("How many the site has.");
  }
};

struct SketchAndVote {
  TypedArray<Sketch, double> sketch;
  std::optional<Magnitude> vote;
  void declare(Fields& f) {
    f.add("sketch", sketch);
    f.add("vote", vote);
  }
};

SketchAndVote sketchMeasure(const MeasureValues& request) {
  const Sketch sketch = sketchOf(request.values);
  return {std::vector{sketch}, voteOf(sketch, request.measures)};
}

struct SiteVote {
  bool isLacking = false;
  std::optional<Magnitude> vote;
  void declare(Fields& f) {
    f.add("isLacking", isLacking).required();
    f.add("vote", vote);
  }
};

TypedArray<Ballot, double> castBallots(const std::vector<SiteVote>& votes) {
  TypedArray<Ballot, double> ballots;
  for (const auto& [isLacking, vote] : votes) ballots.push_back(ballotOf(isLacking, vote));
  return ballots;
}

bool areBallots(ArrayView<Ballot, double> ballots) { return std::ranges::all_of(ballots, isBallot); }

struct SummedBallots {
  ArrayView<Ballot, double> sums;
  int sites = 0;
  void declare(Fields& f) {
    f.add("sums", sums);
    f.add("sites", sites);
  }
};

std::vector<VoteCounts> countVotes(const SummedBallots& request) {
  std::vector<VoteCounts> counts;
  for (const Ballot& sums : request.sums) counts.push_back(tallyOf(sums, request.sites));
  return counts;
}

/// One of a site's own measures.
struct OwnMeasure {
  ArrayView<Sketch, double> sketch;
  Quantity quantity = Quantity::unknown;
  void declare(Fields& f) {
    f.requireAll();
    f.add("sketch", sketch);
    f.add("quantity", quantity).range(0, static_cast<int>(Quantity::age));
  }
};

struct VotedMeasure {
  OwnMeasure own;
  VoteCounts votes;
  void declare(Fields& f) {
    own.declare(f);
    f.add("votes", votes);
  }
};

struct VotedMeasures {
  std::vector<VotedMeasure> voted;
  int measures = 0;
  void declare(Fields& f) {
    f.add("voted", voted);
    f.add("measures", measures).help("How many the site has.");
  }
};

std::vector<OddMeasure> judgeUnits(const VotedMeasures& request) {
  std::vector<UnitsCase> cases;
  for (const auto& [own, votes] : request.voted) cases.push_back({own.sketch[0], own.quantity, votes});
  return findOddUnits(cases, request.measures);
}

struct RangedMeasure {
  OwnMeasure own;
  Bounds range{};
  void declare(Fields& f) {
    own.declare(f);
    f.add("range", range);
  }
};

struct RangeVerdict {
  RangeFit fit = RangeFit::fits;
  void declare(Fields& f) { f.add("fit", fit).oneOf({"fits", "outside", "tiny"}).required(); }
};

RangeVerdict judgeRange(const RangedMeasure& request) {
  return {fitToRange(request.own.sketch[0], request.own.quantity, rangeOf(request.range))};
}

constexpr std::array kCommands{
    command<agreeOnNames>("agreeOnNames"),
    command<measureMoments>("measureMoments"),
    command<carryMoments>("carryMoments"),
    command<areCarried>("areCarried"),
    command<poolMoments>("poolMoments"),
    command<sumBounded>("sumBounded"),
    command<poolBoundedMoments>("poolBoundedMoments"),
    command<sketchMeasure>("sketchMeasure"),
    command<castBallots>("castBallots"),
    command<areBallots>("areBallots"),
    command<countVotes>("countVotes"),
    command<judgeUnits>("judgeUnits"),
    command<judgeRange>("judgeRange"),
};

}  // namespace

Commands agreementCommands() { return kCommands; }

}  // namespace hg::abi
