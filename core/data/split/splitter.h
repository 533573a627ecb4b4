// Chooses how examples of any kind are held out, so that a score is for data that is new to the model.
//
//   Splitter splitter(examples, {.seed = 1});
//   const Split split = HG_TRY(splitter.split({.test = 0.2}));
//   const Split inner = HG_TRY(splitter.splitAgain(split.train, {.validation = 0.1}));
//   const SplitReport report = splitter.report();
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "base/schema.h"
#include "data/split/examples.h"
#include "data/warning.h"

namespace hg::data {

/// What every problem and report says of its split.
struct SplitChoice {
  SplitKind split = SplitKind::random;
  /// One plain sentence. It names columns, and never a cell's value.
  std::string splitReason;

  void declare(Fields& f) {
    f.add("split", split).oneOf(kSplitKinds);
    f.add("splitReason", splitReason);
  }
};

struct SplitReport {
  SplitChoice choice;
  /// `idColumn` for each identifier, and any of `seenInTraining`, `fewGroups` and `splitByRuns`.
  std::vector<DataWarning> warnings;
};

class Splitter {
 public:
  Splitter(Examples examples, SplitOptions options);
  Splitter(Splitter&&) noexcept;
  Splitter& operator=(Splitter&&) noexcept;
  ~Splitter();

  /// Does a slice of the search for copies, and says whether any is left. The calls below do whatever is left.
  bool advance();

  /// Fails with `invalidData` if a part with a share would be empty. Unless it goes by time or by hash, every class is
  /// trained on, and is tested if it has a second example or group.
  Result<Split> split(const Shares& shares);
  /// Each has training and test examples. By time, each tests on a later stretch and trains on all before it.
  Result<std::vector<Split>> folds(int count);
  /// Splits the training examples of a split or a fold in the same way, for a validation part.
  Result<Split> splitAgain(std::span<const int> rows, const Shares& shares);

  /// The column whose latest examples are held out, or null. It is known once `advance` has nothing left.
  const SplitColumn* clock() const;

  /// Of the latest `split` or `folds`.
  SplitReport report() const;
  /// For each example, a number that it shares with those that are no independent draws, for the intervals of scores.
  /// It is empty where each stands alone.
  std::span<const int> groups() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// `absentClass` and `unscoredClass`, for the classes that no training example has, and that no scored one has.
std::vector<DataWarning> coverageWarnings(std::span<const std::string> labels, std::span<const int> classes,
                                          const Split& split);
/// The same from the class of each training example, and of each scored one.
std::vector<DataWarning> coverageWarnings(std::span<const std::string> labels, std::span<const int> trained,
                                          std::span<const int> scored);

}  // namespace hg::data
