// The second exchange, as the coordinator sees it: which numbers are scaled, what each site is asked to add to a sum,
// and what the sums come to. statistics.h and units.h have the arithmetic.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/pipeline/transform.h"
#include "federated/sites/messages.h"

namespace hg::sites {

/// A number to scale.
struct Measure {
  /// Finds it at a site.
  std::string key;
  std::optional<DeclaredRange> range;
  bool isAnswer = false;
};

/// The key, and the name, of a channel of arrays.
std::string channelKey(bool isAnswer, int channel, int channels);

/// Those of the inputs, and then those of a regression's answers. Fails with `tooLarge`.
Result<std::vector<Measure>> measuresOf(const DataTask& task, const Outline& outline);

/// Statistics start with a 1 for each site, the variance of its noise, and its rows. Then come the sums of each
/// measure, and from kOutlineWithSigns on a 1 for each answer that is ever negative.
constexpr int kHeadLength = 3;
/// How many numbers answer this request. It is 0 where the exchange is left out.
Result<int> sumsLength(const DataTask& task, const Outline& request);
/// Fails with `invalidMessage` for one site's sums if no data could give them.
Result<> checkSums(const DataTask& task, const Outline& request, std::span<const double> sums);

/// The request for ballots on the measures that have no `votes` yet, if there are any.
Result<std::optional<Outline>> ballotFor(const DataTask& task, const Outline& outline, const Votes& votes);
/// `sums` adds up the ballots that so many sites cast.
Votes countVotes(const Outline& ballot, std::span<const double> sums, int sites);
/// The request for statistics, with the votes on its measures.
Result<Outline> withVotes(const DataTask& task, Outline outline, const Votes& votes);
/// The measures whose secure sum over so many members could be that of fewer than three.
std::vector<std::string> withheldAmong(const DataTask& task, const Outline& request, int members);

/// What all the sites say of a measure.
struct PooledMeasure {
  /// The count is 0 if none gave it.
  data::NumberStatistics statistics;
  std::optional<DeclaredRange> range;
  bool isNonNegative = false;

  /// Whether there is anything to scale it by.
  bool isKnown() const { return statistics.count > 0 || range; }
  bool isConstant() const { return statistics.count > 0 && statistics.deviation == 0; }
  data::NumberTransform asInput() const;
  data::TargetTransform asTarget() const;
};

struct Pooled {
  /// These are 0 where they are not known.
  double sites = 0;
  int rows = 0;
  std::vector<PooledMeasure> measures;
};

/// `sums` adds up the sites' statistics.
Result<Pooled> poolSums(const DataTask& task, const Outline& outline, std::span<const double> sums);

}  // namespace hg::sites
