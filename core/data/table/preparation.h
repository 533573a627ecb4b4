// Takes a table from its Dataset to the rules of each split or fold. Long work goes in slices:
//
//   Preparation preparation(dataset, HG_TRY(analyze(dataset, columns, reading)), reading, options);
//   while (preparation.advance()) {}
//   HG_TRY(preparation.startFold(HG_TRY(preparation.split())[0]));
//   while (preparation.advance()) {}
//   const Fold fold = HG_TRY(preparation.finishFold());
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "data/split/splitter.h"
#include "data/table/analysis.h"
#include "data/table/leaks.h"
#include "data/table/preprocessing.h"

namespace hg::table {

/// The options of `prepareTable` and `crossValidate` that size the parts.
struct PartOptions {
  double test = 0.2;
  std::optional<double> validation;
  uint64_t seed = 0;
  std::optional<int> folds;
  /// `random` keeps a target that drifts from being split by time.
  std::optional<data::SplitKind> split;

  void declare(Fields& f);
};

struct Fold {
  data::Split split;
  /// Unless it is declared, it has no baselines yet.
  Preprocessing preprocessing;
  /// All that there is to say of the table, the split and the rules.
  std::vector<DataWarning> warnings;
};

class Preparation {
 public:
  /// The Dataset must outlive it.
  Preparation(const data::Dataset& dataset, Analysis analysis, Reading reading, const PartOptions& options);
  Preparation(const Preparation&) = delete;
  Preparation& operator=(const Preparation&) = delete;

  /// Does a slice of the search for copies and leaks, or of a fold's fitting. Says whether any is left.
  bool advance();

  /// The training and the test rows of each fold, or of the one split if the options ask for no folds.
  Result<std::vector<data::Split>> split();

  /// Takes a validation part from the training rows. The rules are fitted to the rest alone.
  Result<> startFold(const data::Split& split);
  /// Fails with `invalidData` if no input or no answer varies, and with `tooLarge`.
  Result<Fold> finishFold();

  const data::Target& target() const { return analysis_.target; }
  const data::Splitter& splitter() const { return splitter_; }

 private:
  void searchForLeak(const data::Column& column);
  void dropWildTests(std::vector<int>& test);
  void fitColumn(const data::Column& column);
  Result<TargetRule> fitTarget(std::span<const int> training) const;

  const data::Dataset& dataset_;
  Analysis analysis_;
  Reading reading_;
  PartOptions options_;
  data::Splitter splitter_;
  bool isSearchingForCopies_;
  std::optional<LeakFinder> leaks_;
  /// How many of the inputs have been searched for a leak, and how many have been fitted for the fold.
  size_t searched_ = 0;
  size_t fitted_;
  Fold fold_;
  std::vector<int> sample_;
};

}  // namespace hg::table
