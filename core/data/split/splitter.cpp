#include "data/split/splitter.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/ranked.h"
#include "data/split/clocks.h"
#include "data/split/copies.h"
#include "data/split/deal.h"
#include "data/split/draw.h"
#include "data/split/drift.h"
#include "data/split/groups.h"
#include "data/split/recordings.h"
#include "data/split/rows.h"
#include "data/split/wording.h"
#include "data/steps.h"

namespace hg::data {
namespace {

using Rows = std::span<const int>;

/// A cut in time leaves out the later rows of the groups that began before it. It may lose this share of the rows to
/// keep people whole, and the second to keep copies so, which teach nothing new.
constexpr double kMostLostForPeople = 0.3;
constexpr double kMostLostForCopies = 0.7;
/// People with this many rows each, all through the time, are a panel: the same ones will be asked about later.
constexpr int kPanelRows = 5;
/// A split that keeps no more than this share of the rows beside their originals is still called random.
constexpr double kFewCopies = 0.05;
/// The split that judges whether a cut in time can work.
constexpr double kTrialShare = 0.2;

/// Gives positions among `rows` as positions among all.
Split among(Rows rows, Split split) {
  for (std::vector<int>* part : {&split.train, &split.validation, &split.test}) {
    for (int& row : *part) row = rows[row];
  }
  return split;
}

/// For each key, whether one of the rows has it.
std::vector<uint8_t> keysIn(std::span<const int> keys, Rows rows, Rows more = {}) {
  std::vector<uint8_t> present(keyCount(keys));
  for (const Rows list : {rows, more}) {
    for (const int row : list) present[keys[row]] = 1;
  }
  return present;
}

/// Those of `rows` whose key none of the `seen` has.
std::vector<int> unseen(std::vector<int> rows, std::span<const int> keys, Rows seen, Rows moreSeen = {}) {
  if (keys.empty()) return rows;
  const std::vector<uint8_t> present = keysIn(keys, seen, moreSeen);
  std::erase_if(rows, [&](int row) { return present[keys[row]] != 0; });
  return rows;
}

std::vector<int> merged(Rows a, Rows b) {
  std::vector<int> both(a.size() + b.size());
  std::ranges::merge(a, b, both.begin());
  return both;
}

/// Stretches of about equal size in order of time. Errors that are close in time are alike, so each is one draw.
std::vector<int> stretchesOf(std::span<const double> times) {
  std::vector<Ranked> order;
  for (const double time : times) order.push_back({std::isnan(time) ? INFINITY : -time, sizeOf(order)});
  sortFalling(order);
  const int length = std::max(1, static_cast<int>(std::sqrt(kTrialShare * sizeOf(times))));
  std::vector<int> stretches(times.size());
  for (int i = 0; i < sizeOf(order); ++i) stretches[order[i].example] = i / length;
  return stretches;
}

}  // namespace

class Splitter::State {
 public:
  State(Examples examples, SplitOptions options)
      : examples_(std::move(examples)),
        options_(std::move(options)),
        rows_(examples_.rows.empty() ? allRows(examples_.count)
                                     : std::vector(examples_.rows.begin(), examples_.rows.end())),
        classes_(examples_.classes.begin(), examples_.classes.end()),
        survey_(survey()) {
    std::ranges::replace(classes_, -1, keyCount(classes_));
  }

  bool advance() { return survey_.advance(); }

  Result<Split> split(const Shares& shares) {
    HG_TRY(begin());
    if (!examples_.recordings.empty()) return dealRecordings(examples_, options_, groups_, shares, latest_);
    if (latest_.kind == SplitKind::hash) {
      Split split = drawByHash(examples_, rows_, groups_, shares, options_.seed);
      if (std::ranges::contains(examples_.given, Part::test)) latest_.kind = SplitKind::given;
      split.test = unseen(std::move(split.test), originals_, split.train);
      return split;
    }
    // A site may hold out all its rows, or have too few to cut.
    if (options_.stability == Stability::stable && shares.test >= 1) return Split{.test = rows_};
    return examples_.given.empty() ? deal(rows_, shares) : dealAroundGiven(shares);
  }

  Result<Split> splitAgain(Rows rows, const Shares& shares) {
    HG_TRY(finishSurvey());
    if (chosen_.kind == SplitKind::hash) return drawByHash(examples_, rows, groups_, shares, options_.seed + 1);
    return deal(rows, shares);
  }

  Result<std::vector<Split>> folds(int count) {
    HG_TRY(begin());
    const bool isUnasked = !groups_.kept.empty() && !groups_.columns[groups_.kept[0]].isNamed();
    const int people = distinctKeys(entriesAt(units_, rows_));
    if (chosen_.kind == SplitKind::group && isUnasked && people < count) {
      return fail("invalidData", "cannot make ", count, " folds: each identifier's rows stay in one fold, and the ",
                  "identifiers make only ", people, " groups; ask for ", people, " folds");
    }
    Result<std::vector<Split>> splits = dealFolds(Selection(*this, rows_, units_).plan, count);
    if (!splits && chosen_.drifts) {
      giveUpTime("there are too few different times for so many folds");
      return folds(count);
    }
    if (!splits) return splits;
    for (Split& split : *splits) split = withoutSeenCopies(among(rows_, std::move(split)));
    return splits;
  }

  const SplitColumn* clock() const { return chosen_.clock; }

  SplitReport report() const { return describeSplit(examples_, options_, groups_, latest_); }

  std::span<const int> groups() const {
    const bool isByTime = latest_.kind == SplitKind::time && examples_.recordings.empty();
    if (isByTime && stretches_.empty()) stretches_ = stretchesOf(latest_.clock->values);
    return isByTime && (groups_.kept.empty() || distinctKeys(groups_.numbers) < kPanelRows) ? stretches_
                                                                                            : groups_.numbers;
  }

 private:
  /// A plan for some of the rows, with the lists that it views.
  struct Selection {
    std::vector<int> classes;
    std::vector<int> groups;
    std::vector<double> times;
    std::vector<uint8_t> tags;
    DealPlan plan;

    Selection(const State& state, Rows rows, std::span<const int> units)
        : classes(entriesAt(state.classes_, rows)), groups(entriesAt(units, rows)) {
      const auto& [examples, options] = std::tie(state.examples_, state.options_);
      if (state.chosen_.kind == SplitKind::time) times = entriesAt(state.chosen_.clock->values, rows);
      // An order that the user asked for is kept, whatever it leaves unscored.
      const size_t width =
          options.by && options.because.empty() ? 0 : examples.tags.size() / std::max(1, examples.count);
      for (size_t i = 0; i < rows.size() * width; ++i)
        tags.push_back(examples.tags[(rows[i / width] * width) + (i % width)]);
      plan = {sizeOf(rows), options.seed, classes, groups, times, tags, examples.noun};
    }
  };

  Steps survey() {
    if (repeatsIn(examples_.originals) > 0) {
      originals_.assign(examples_.originals.begin(), examples_.originals.end());
    } else if (examples_.originals.empty() && examples_.recordings.empty() &&
               options_.stability != Stability::independent) {
      for (Steps search = findCopies(examples_, originals_); search.advance();) co_yield {};
    }
    if (examples_.recordings.empty()) dates_ = joinedDatesOf(examples_);
    if (dates_) {
      examples_.columns.push_back(
          {.name = dates_->name, .role = SplitColumn::Role::ignored, .values = dates_->times, .isDate = true});
    }
    groups_ = findGroups(examples_, originals_, options_);
    co_yield {};

    const auto named = std::ranges::find(examples_.columns, SplitColumn::Role::time, &SplitColumn::role);
    const bool hasNamedGroup = std::ranges::any_of(groups_.columns, &GroupColumn::isNamed);
    if (options_.stability == Stability::independent || options_.by == SplitKind::random) {
      chooseGroups();
    } else if (!examples_.recordings.empty()) {
      chosen_.clock = named == examples_.columns.end() ? nullptr : &*named;
    } else if (named != examples_.columns.end()) {
      isContradictory_ = hasNamedGroup && options_.because.empty();
      chooseTime(*named, false);
    } else if (const SplitColumn* clock = hasNamedGroup ? nullptr : findDrift(examples_, rows_, groups_, originals_)) {
      co_yield {};
      chooseTime(*clock, true);
    } else {
      chooseGroups();
    }
  }

  Result<> finishSurvey() {
    while (advance()) {
    }
    if (isContradictory_) return fail("invalidOption", "a split goes by group or by time, not by both; leave one out");
    return {};
  }

  Result<> begin() {
    HG_TRY(finishSurvey());
    latest_ = chosen_;
    return {};
  }

  void chooseGroups() {
    units_ = groups_.numbers;
    chosen_ = {.copies = groups_.keepsCopies ? repeatsIn(originals_) : 0};
    if (!groups_.kept.empty() || chosen_.copies > kFewCopies * examples_.count) chosen_.kind = SplitKind::group;
    if (options_.stability != Stability::none) chosen_.kind = SplitKind::hash;
  }

  void giveUpTime(const char* obstacle) {
    chooseGroups();
    chosen_.obstacle = obstacle;
  }

  /// Keeps people whole as well where that loses few rows, or else copies.
  void chooseTime(const SplitColumn& clock, bool drifts) {
    chosen_ = {.kind = SplitKind::time, .clock = &clock, .drifts = drifts};
    const auto trial = [&](std::span<const int> units) {
      return among(rows_, dealParts(Selection(*this, rows_, units).plan, 0, kTrialShare).value_or(Split{}));
    };
    const auto keeps = [&](std::span<const int> units, double mostLost) {
      const Split split = trial(units);
      const int tested = sizeOf(split.test);
      return sizeOf(split.train) + tested >= (1 - mostLost) * sizeOf(rows_) &&
             tested >= kTrialShare / 2 * sizeOf(rows_);
    };
    const bool hasPeople = drifts && !groups_.kept.empty();
    chosen_.keepsGroups = hasPeople && keeps(groups_.numbers, kMostLostForPeople);
    if (chosen_.keepsGroups) {
      units_ = groups_.numbers;
    } else if (hasPeople && examples_.count < kPanelRows * distinctKeys(groups_.numbers)) {
      return giveUpTime("too few of them are new in the latest rows");
    } else if (!originals_.empty() && (!examples_.originals.empty() || keeps(originals_, kMostLostForCopies))) {
      units_ = originals_;
    }
    if (!drifts || classes_.empty()) return;
    // Where the classes were gathered one after another, the latest rows are of one that the model would never see.
    const Split split = trial(units_);
    if (4 * unseen(split.test, classes_, split.train).size() > split.test.size()) {
      giveUpTime("the earlier rows lack a class of the latest ones");
    }
  }

  /// A copy is never scored once its original is learned. Where most are, they are patterns that come again and again.
  Split withoutSeenCopies(Split split) const {
    if (originals_.empty() || (chosen_.kind == SplitKind::time && units_.empty())) return split;
    std::vector<int> test = unseen(split.test, originals_, split.train, split.validation);
    if (2 * test.size() > split.test.size() || !examples_.originals.empty()) split.test = std::move(test);
    return split;
  }

  Result<Split> dealBy(std::span<const int> units, Rows rows, const Shares& shares) const {
    const bool isOptional = shares.isOptional || options_.stability == Stability::stable;
    Result<Split> dealt = dealParts(Selection(*this, rows, units).plan, shares.validation, shares.test);
    if (!dealt && isOptional && dealt.error().code() == "invalidData")
      return Split{.train = {rows.begin(), rows.end()}};
    Split split = among(rows, HG_TRY(std::move(dealt)));
    // No part is dealt empty, so where each class is one group, a whole class was held out.
    for (std::vector<int>* part : {&split.validation, &split.test}) {
      if (!isOptional || classes_.empty() || units.empty() || chosen_.kind == SplitKind::time) break;
      std::vector<int> spared = unseen(*part, units, unseen(*part, classes_, split.train));
      split.train = merged(split.train, unseen(*part, units, spared));
      *part = std::move(spared);
    }
    return withoutSeenCopies(std::move(split));
  }

  /// One frame that two recordings share makes them one group. Where that costs a class its training or its score, the
  /// recordings stay apart, and the held-out copies of training examples are not used.
  Result<Split> deal(Rows rows, const Shares& shares) const {
    Result<Split> joined = dealBy(units_, rows, shares);
    if (groups_.unjoined.empty() || chosen_.kind == SplitKind::time) return joined;
    Result<Split> apart = dealBy(groups_.unjoined, rows, shares);
    if (!joined || !apart) return apart ? apart : joined;
    const auto coverage = [&](const Split& split) {
      return std::pair(distinctKeys(entriesAt(classes_, split.train)), distinctKeys(entriesAt(classes_, split.test)));
    };
    return coverage(*apart) > coverage(*joined) ? apart : joined;
  }

  /// A part that was not given is held out from the training examples, and so is a class that the test part lacks.
  Result<Split> dealAroundGiven(Shares shares) {
    Split given;
    for (const int row : rows_) {
      const Part part = examples_.given[row];
      (part == Part::test ? given.test : part == Part::validation ? given.validation : given.train).push_back(row);
    }
    const bool keepsGroups = dropSeenFromTest(given);
    if (!given.test.empty()) {
      latest_.kind = SplitKind::given;
      latest_.keepsGroups = keepsGroups;
      if (!classes_.empty() && chosen_.kind != SplitKind::time) {
        const std::vector<int> lacking = unseen(given.train, classes_, given.test);
        const std::vector<int> extra = HG_TRY(deal(lacking, {.test = shares.test, .isOptional = true})).test;
        given.train = unseen(std::move(given.train), units_.empty() ? allRows(examples_.count) : units_, extra);
        given.test = merged(given.test, extra);
      }
      shares.test = 0;
    }
    if (!given.validation.empty()) shares.validation = 0;
    if (given.train.empty()) return given;
    const Split rest = HG_TRY(deal(given.train, shares));
    return Split{rest.train, merged(given.validation, rest.validation), merged(given.test, rest.test)};
  }

  /// Gives whether the test part shares no group with the others. If most of it does, that is what its maker meant.
  bool dropSeenFromTest(Split& given) {
    const auto drop = [&](std::vector<int> left, const char* what) {
      const size_t dropped = std::exchange(given.test, std::move(left)).size() - given.test.size();
      if (dropped == 0) return;
      latest_.warnings.push_back({"seenInTraining", cat(dropped, " test examples ", what, ", and are not scored")});
    };
    drop(unseen(given.test, originals_, given.train, given.validation), "are copies of training examples");
    if (groups_.kept.empty()) return true;
    const std::vector<int>& people = groups_.unjoined.empty() ? groups_.numbers : groups_.unjoined;
    std::vector<int> left = unseen(given.test, people, given.train, given.validation);
    const bool isNamed = groups_.columns[groups_.kept[0]].isNamed();
    if (!isNamed && 2 * left.size() < given.test.size()) return false;
    drop(std::move(left), "share a person or a group with training examples");
    return true;
  }

  Examples examples_;
  SplitOptions options_;
  std::vector<int> rows_;
  /// An example with no class has one of its own.
  std::vector<int> classes_;
  Steps survey_;

  std::vector<int> originals_;
  /// The last of the columns views it.
  std::optional<JoinedDates> dates_;
  Groups groups_;
  /// The keys of the examples that are dealt as one. It is empty where each stands alone.
  std::vector<int> units_;
  bool isContradictory_ = false;
  SplitFindings chosen_;
  SplitFindings latest_;
  mutable std::vector<int> stretches_;
};

Splitter::Splitter(Examples examples, SplitOptions options)
    : state_(std::make_unique<State>(std::move(examples), std::move(options))) {}
Splitter::Splitter(Splitter&&) noexcept = default;
Splitter& Splitter::operator=(Splitter&&) noexcept = default;
Splitter::~Splitter() = default;

bool Splitter::advance() { return state_->advance(); }
Result<Split> Splitter::split(const Shares& shares) { return state_->split(shares); }
Result<std::vector<Split>> Splitter::folds(int count) { return state_->folds(count); }
Result<Split> Splitter::splitAgain(Rows rows, const Shares& shares) { return state_->splitAgain(rows, shares); }
const SplitColumn* Splitter::clock() const { return state_->clock(); }
SplitReport Splitter::report() const { return state_->report(); }
std::span<const int> Splitter::groups() const { return state_->groups(); }

}  // namespace hg::data
