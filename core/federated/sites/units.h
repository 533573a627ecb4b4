// Finds a site whose numbers are in other units than the rest, before its statistics can spoil the pooled scaling.
// Each site votes for the rough magnitude of each measure. The votes are summed, and each site judges itself by the
// sum.
#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/schema.h"
#include "federated/sites/statistics.h"

namespace hg::sites {

/// Where a measure's values lie. It stays on the device. Zeros are left out, since they are the same in most units.
struct Sketch {
  double count = 0;
  double nonzero = 0;
  /// Evenly spaced in rank, from the least to the greatest.
  std::array<double, 41> quantiles{};
};
/// Of a sample, if there are many values, but with the very least and greatest.
Sketch sketchOf(std::span<const double> values);

/// The median of the absolute values, and a deviation that ignores the outer tenths. Both are in steps: n is 2^(n/2).
struct Magnitude {
  double size;
  double spread;
};
inline double valueOf(double steps) { return std::exp2(steps / 2); }
/// In whole steps. None for too few values, or a constant. Among very many `measures`, some sparse one would look odd
/// by chance, so those have none either.
std::optional<Magnitude> voteOf(const Sketch& sketch, int measures);

/// The vote for values that are so many times as large. It follows from the vote alone, so a coordinator that asks for
/// votes in many units learns no more than from one.
Magnitude rescaled(Magnitude vote, double factor);

/// A ballot is 1 if the site has no statistics of the measure, and then two histograms with a single vote each. Six
/// counts of 8 bits share a number, so the ballots of 255 sites add up exactly.
constexpr int kSteps = 144;
constexpr int kCountsPerNumber = 6;
using Ballot = std::array<double, 1 + (2 * kSteps / kCountsPerNumber)>;
Ballot ballotOf(bool isLacking, std::optional<Magnitude> vote);

/// The votes, each list in rising order. Nothing tells whose they are, or which size goes with which spread.
struct VoteCounts {
  int lacking = 0;
  std::vector<int> sizes;
  std::vector<int> spreads;
  /// What they were cast in, where the sites had agreed on a unit. It stands for as long as they do.
  std::optional<std::string> unit = {};

  void declare(Fields& f) {
    f.requireAll();
    f.title("VoteCounts", "The sites' votes on the magnitude of one measure, in steps.");
    f.place = {"the coordinator's votes", "invalidMessage"};
    f.add("lacking", lacking);
    f.add("sizes", sizes).range(-kSteps, kSteps);
    f.add("spreads", spreads).range(-kSteps, kSteps);
    f.add("unit", unit);
  }
};
/// Sums that so many sites could not give count as no votes.
VoteCounts tallyOf(const Ballot& sums, int sites);
/// Whether `ballotOf` could have given this.
bool isBallot(const Ballot& ballot);

/// What a column's name says that it holds.
enum class Quantity : unsigned char { unknown, temperature, mass, length, age };
Quantity quantityOf(std::string_view name);

/// A measure that this site has a vote on.
struct UnitsCase {
  Sketch sketch;
  Quantity quantity;
  VoteCounts tally;
};

struct OddMeasure {
  int index;
  /// This site's typical size, and that of the sites unlike it.
  double own;
  double usual;
  /// Whether there are only as many of those as of sites like this one.
  bool isDisputed;
  /// Whether only some of its values are odd. `own` is then the largest.
  bool isPart;
};

/// A measure is odd if it is over about 50 times larger or smaller than at most sites. It is also odd if a change of
/// units maps both its size and its spread onto theirs, unless another measure shows that the population differs.
/// Of very many `measures`, only those with the most votes count, or a few voters could outvote the rest on some.
std::vector<OddMeasure> findOddUnits(std::span<const UnitsCase> cases, int measures);

enum class RangeFit : unsigned char { fits, outside, tiny };
/// For a task that takes no vote. Values a little outside the range, as those of younger patients are, still fit.
RangeFit fitToRange(const Sketch& sketch, Quantity quantity, DeclaredRange range);

}  // namespace hg::sites
