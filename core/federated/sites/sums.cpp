#include "federated/sites/sums.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "data/arrays/network.h"
#include "data/pipeline/names.h"

namespace hg::sites {
namespace {

constexpr int kMostChannels = 8192;
constexpr int kBallotLength = std::tuple_size_v<Ballot>;

std::vector<Measure> columnMeasures(const DataTask& task, const Outline& outline) {
  std::vector<Measure> measures;
  for (const data::DeclaredColumn& column : listOf(outline.columns)) {
    if (!column.isCategory()) measures.push_back({data::foldName(column.name), column.range()});
  }
  if (!outline.labels) {
    measures.push_back(
        {data::foldName(task.data.target), task.columns ? task.columns->target.range() : std::nullopt, true});
  }
  return measures;
}

Result<std::vector<Measure>> channelMeasures(const TaskData& data, const ExampleForm& form, bool hasClasses) {
  const int channels = form.pixels ? 0 : HG_TRY(arrays::layoutOf(form.shape, false)).channels();
  if (channels > kMostChannels) {
    return fail("tooLarge", "an example has ", channels, " channels to scale, and may have ", kMostChannels);
  }
  std::vector<Measure> measures;
  for (int i = 0; i < channels; ++i) measures.push_back({channelKey(false, i, channels), data.range});
  for (int i = 0; !hasClasses && i < form.outputs; ++i) {
    measures.push_back({channelKey(true, i, form.outputs), data.targetRange, true});
  }
  return measures;
}

Ballot ballotAt(std::span<const double> sums, int index) {
  Ballot ballot;
  std::ranges::copy(sums.subspan(static_cast<size_t>(index) * kBallotLength, kBallotLength), ballot.begin());
  return ballot;
}

/// The sums of one measure among the statistics.
template <size_t kLength>
std::span<const double, kLength> sumsAt(std::span<const double> sums, int index) {
  return sums.subspan(kHeadLength + (index * kLength)).template first<kLength>();
}

std::span<const double> signsIn(std::span<const double> sums, int measures) {
  return sums.subspan(kHeadLength + (static_cast<size_t>(measures) * kCarriedLength));
}

bool arePossible(std::span<const double> sums, int measures) {
  const double rows = sums[2];
  for (int i = 0; i < measures; ++i) {
    if (!isCarried(sumsAt<kCarriedLength>(sums, i))) return false;
  }
  const auto isBit = [](double sign) { return sign == 0 || sign == 1; };
  return rows >= 1 && rows == std::floor(rows) && std::ranges::all_of(signsIn(sums, measures), isBit);
}

/// A key that was stored by an earlier release may be folded less far than a new one.
std::map<std::string, const VoteCounts*> byKey(const Votes& votes) {
  std::map<std::string, const VoteCounts*> tallies;
  for (const auto& [key, tally] : votes) tallies[data::foldName(key)] = &tally;
  return tallies;
}

std::optional<data::Interval> intervalOf(const std::optional<DeclaredRange>& range) {
  return range.transform([](DeclaredRange ends) { return data::Interval{ends.least, ends.most}; });
}

template <class Transform>
Transform transformOf(const PooledMeasure& measure) {
  const std::optional<data::Interval> range = intervalOf(measure.range);
  if (measure.statistics.count == 0 && range) return Transform::declared(*range);
  return Transform::fitted(measure.statistics, range);
}

}  // namespace

std::string channelKey(bool isAnswer, int channel, int channels) {
  return cat(isAnswer ? "answer " : "input ", channel + 1, " of ", channels);
}

Result<std::vector<Measure>> measuresOf(const DataTask& task, const Outline& outline) {
  if (task.data.kind == Kind::table) return columnMeasures(task, outline);
  if (task.data.kind != Kind::arrays || !outline.shape) return {};
  return channelMeasures(task.data, *outline.shape, outline.labels.has_value());
}

Result<int> sumsLength(const DataTask& task, const Outline& request) {
  if (request.ballot) return sizeOf(*request.ballot) * kBallotLength;
  if (!task.isPooled()) return 0;
  const std::vector<Measure> measures = HG_TRY(measuresOf(task, request));
  if (measures.empty()) return 0;
  if (task.isPrivate) return kHeadLength + (sizeOf(measures) * kBoundedLength);
  const auto signs = request.version < kOutlineWithSigns ? 0 : std::ranges::count_if(measures, &Measure::isAnswer);
  return kHeadLength + (sizeOf(measures) * kCarriedLength) + static_cast<int>(signs);
}

Result<> checkSums(const DataTask& task, const Outline& request, std::span<const double> sums) {
  const int length = HG_TRY(sumsLength(task, request));
  bool isSound = sizeOf(sums) == length && std::ranges::all_of(sums, [](double sum) { return std::isfinite(sum); });
  if (request.ballot) {
    for (int i = 0; isSound && i < sizeOf(*request.ballot); ++i) isSound = isBallot(ballotAt(sums, i));
  } else if (isSound && length > 0) {
    const int measures = sizeOf(HG_TRY(measuresOf(task, request)));
    isSound = sums[0] == 1 && sums[1] >= 0 && (task.isPrivate || arePossible(sums, measures));
  }
  if (isSound) return {};
  return fail("invalidMessage", "no data could give ", request.ballot ? "this vote" : "these statistics");
}

Result<std::optional<Outline>> ballotFor(const DataTask& task, const Outline& outline, const Votes& votes) {
  if (!task.takesVote()) return {};
  const auto tallies = byKey(votes);
  std::vector<std::string> keys;
  for (const Measure& measure : HG_TRY(measuresOf(task, outline))) {
    if (!tallies.contains(data::foldName(measure.key))) keys.push_back(measure.key);
  }
  if (keys.empty()) return {};
  return Outline{
      .version = outline.units ? kOutlineWithSigns : kOutlineWithVotes, .units = outline.units, .ballot = keys};
}

Votes countVotes(const Outline& ballot, std::span<const double> sums, int sites) {
  Votes votes;
  for (const std::string& key : listOf(ballot.ballot)) {
    votes.push_back({key, tallyOf(ballotAt(sums, sizeOf(votes)), sites)});
    votes.back().tally.unit = unitOf(listOf(ballot.units), key);
  }
  return votes;
}

Result<Outline> withVotes(const DataTask& task, Outline outline, const Votes& votes) {
  const std::vector<Measure> measures = HG_TRY(measuresOf(task, outline));
  if (!task.takesVote() || measures.empty()) return outline;
  const auto tallies = byKey(votes);
  outline.units.reset();
  outline.votes.emplace();
  for (const Measure& measure : measures) {
    const auto found = tallies.find(data::foldName(measure.key));
    if (found != tallies.end()) outline.votes->push_back({measure.key, *found->second});
  }
  outline.version =
      measures.back().isAnswer || !unitsIn(*outline.votes).empty() ? kOutlineWithSigns : kOutlineWithVotes;
  return outline;
}

std::vector<std::string> withheldAmong(const DataTask& task, const Outline& request, int members) {
  std::vector<std::string> keys;
  for (const auto& [key, tally] : listOf(request.votes)) {
    if (task.isSecure && members - tally.lacking < kFewestSummed) keys.push_back(key);
  }
  return keys;
}

data::NumberTransform PooledMeasure::asInput() const { return transformOf<data::NumberTransform>(*this); }

data::TargetTransform PooledMeasure::asTarget() const {
  auto transform = transformOf<data::TargetTransform>(*this);
  transform.isNonNegative |= isNonNegative;
  return transform;
}

Result<Pooled> poolSums(const DataTask& task, const Outline& outline, std::span<const double> sums) {
  const std::vector<Measure> measures = HG_TRY(measuresOf(task, outline));
  const int length = HG_TRY(sumsLength(task, outline));
  if (sizeOf(sums) != length) return fail("internal", "expected ", length, " sums but got ", sums.size());
  Pooled pooled;
  for (const Measure& measure : measures) pooled.measures.push_back({{}, measure.range});
  if (sums.empty()) return pooled;

  const double noise = std::sqrt(std::max(sums[1], 0.0));
  for (int i = 0; i < sizeOf(measures); ++i) {
    // A private task has been checked for its ranges.
    const Moments moments = task.isPrivate ? poolBounded(sumsAt<kBoundedLength>(sums, i),
                                                         measures[i].range.value_or(DeclaredRange{}), noise)
                                           : pool(sumsAt<kCarriedLength>(sums, i));
    if (moments.count > 0) pooled.measures[i].statistics = {moments.count, moments.mean, moments.deviation()};
  }
  const std::span<const double> signs = task.isPrivate ? std::span<const double>() : signsIn(sums, sizeOf(measures));
  for (size_t i = 0; i < signs.size(); ++i) {
    PooledMeasure& answer = pooled.measures[measures.size() - signs.size() + i];
    answer.isNonNegative = answer.statistics.count > 0 && signs[i] == 0;
  }
  if (sums[0] >= 1 && sums[2] >= sums[0] && sums[2] < INT32_MAX) {
    pooled.sites = sums[0];
    pooled.rows = static_cast<int>(std::round(sums[2]));
  }
  return pooled;
}

}  // namespace hg::sites
