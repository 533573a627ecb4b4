#include "data/split/recordings.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/suggest.h"
#include "data/pipeline/names.h"
#include "data/split/deal.h"
#include "data/split/rows.h"

namespace hg::data {
namespace {

constexpr int kEnoughGroups = 5;
/// The steps of a run whose end holds windows of a useful length.
constexpr int kLongRun = 50;

class RecordingDealer {
 public:
  RecordingDealer(const Examples& steps, const SplitOptions& options, const Groups& groups, SplitFindings& findings)
      : steps_(steps), options_(options), groups_(groups), findings_(findings) {}

  Result<Split> byTime(const Shares& shares) {
    choose(SplitKind::time);
    return dealParts({.rows = steps_.count, .times = findings_.clock->values}, shares.validation, shares.test);
  }

  Split byRuns(const Shares& shares) {
    choose(SplitKind::runs);
    return dealRuns(steps_.classes, steps_.recordings, shares.validation, shares.test);
  }

  /// Where no group can be spared for validation, the ends of the training groups' runs serve.
  Result<Split> byGroup(const Shares& shares) {
    choose(SplitKind::group);
    std::vector<int> classes(steps_.classes.begin(), steps_.classes.end());
    std::ranges::replace(classes, -1, keyCount(classes));
    const DealPlan plan{steps_.count, options_.seed, classes, subjects()};
    if (classes.empty() || shares.validation == 0) return dealParts(plan, shares.validation, shares.test);
    const auto covered = [&](const Split& split) { return classesIn(split.train) + classesIn(split.test); };
    Split two = HG_TRY(dealParts(plan, 0, shares.test));
    if (distinctKeys(subjects()) > 2) {
      Split three = HG_TRY(dealParts(plan, shares.validation, shares.test));
      if (covered(three) >= covered(two)) return three;
    }
    Split ends = dealRuns(steps_.classes, steps_.recordings, shares.validation / (1 - shares.test), 0);
    for (std::vector<int>* part : {&ends.train, &ends.validation}) {
      std::erase_if(*part, [&](int step) { return std::ranges::binary_search(two.test, step); });
    }
    ends.test = std::move(two.test);
    findings_.warnings.push_back({"fewGroups",
                                  "there are too few groups to spare one for validation, so the ends of the training "
                                  "recordings decide when to stop; the scored groups are new to the model"});
    return ends;
  }

  Result<Split> byDefault(const Shares& shares) {
    const int groups = distinctKeys(subjects());
    const int runs = runCount();
    const auto isIdentifier = [&](int kept) { return !groups_.columns[kept].isNamed(); };
    const bool standApart = std::ranges::any_of(groups_.kept, isIdentifier) || runs == distinctKeys(steps_.recordings);
    if (groups >= kEnoughGroups || (groups > 1 && standApart)) {
      Split split = HG_TRY(byGroup(shares));
      if (lackedBy(split.train).empty() && classesIn(split.test) > 1) return split;
    }
    Split split = HG_TRY(byTime(shares));
    const std::vector<std::string> unlearned = lackedBy(split.train);
    const std::vector<std::string> untested = lackedBy(split.test);
    const bool hasLongRuns = steps_.count >= static_cast<int64_t>(kLongRun) * runs;
    if (unlearned.empty() && classesIn(split.test) > 1 && (untested.empty() || !hasLongRuns)) return split;
    split = byRuns(shares);
    const std::string flaw = unlearned.empty() ? "score " + listNames(untested) : "train on " + listNames(unlearned);
    findings_.warnings.push_back({"splitByRuns", cat("a split by time would never ", flaw,
                                                     ", so the end of each run of one label is held out instead; "
                                                     "expect a lower score on a new recording")});
    return split;
  }

 private:
  void choose(SplitKind kind) {
    findings_.kind = kind;
    findings_.keepsGroups = kind == SplitKind::group;
    findings_.warnings.clear();
  }

  /// Recordings that share an identifier, such as one person's sessions, are one group.
  std::span<const int> subjects() const { return groups_.numbers.empty() ? steps_.recordings : groups_.numbers; }

  int classesIn(std::span<const int> rows) const { return distinctKeys(entriesAt(steps_.classes, rows)); }

  /// The labels that none of the rows has.
  std::vector<std::string> lackedBy(std::span<const int> rows) const {
    std::vector<uint8_t> present(std::max(keyCount(steps_.classes), sizeOf(steps_.labels)));
    for (const int row : rows) {
      if (steps_.classes[row] >= 0) present[steps_.classes[row]] = 1;
    }
    std::vector<std::string> lacked;
    for (size_t code = 0; code < present.size(); ++code) {
      if (present[code] == 0) lacked.push_back(code < steps_.labels.size() ? steps_.labels[code] : cat(code));
    }
    return lacked;
  }

  int runCount() const {
    int runs = 0;
    for (int step = 0; step < steps_.count; ++step) {
      const bool goesOn = step > 0 && steps_.classes[step] == steps_.classes[step - 1] &&
                          steps_.recordings[step] == steps_.recordings[step - 1];
      runs += steps_.classes[step] >= 0 && !goesOn ? 1 : 0;
    }
    return runs;
  }

  const Examples& steps_;
  const SplitOptions& options_;
  const Groups& groups_;
  SplitFindings& findings_;
};

}  // namespace

Result<Split> dealRecordings(const Examples& steps, const SplitOptions& options, const Groups& groups,
                             const Shares& shares, SplitFindings& findings) {
  require(findings.clock != nullptr, "a series has a time column");
  if (options.by == SplitKind::group && groups.kept.empty() && distinctKeys(steps.recordings) < 2) {
    return fail("invalidOption", "split: a split by group needs the option group");
  }
  if (options.by == SplitKind::runs && steps.classes.empty()) {
    return fail("invalidOption", "split: only a classifier has runs of one label; use time or group");
  }
  if (shares.validation + shares.test >= 1) {
    return fail("invalidOption", "validation and test must leave a share of the steps to train on");
  }
  RecordingDealer dealer(steps, options, groups, findings);
  if (options.by == SplitKind::group) return dealer.byGroup(shares);
  if (options.by == SplitKind::runs) return dealer.byRuns(shares);
  return options.by || steps.classes.empty() ? dealer.byTime(shares) : dealer.byDefault(shares);
}

}  // namespace hg::data
