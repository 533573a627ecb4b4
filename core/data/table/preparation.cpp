#include "data/table/preparation.h"

#include <algorithm>

#include "base/shape.h"
#include "base/suggest.h"
#include "data/pipeline/cited_cells.h"
#include "data/table/fitting.h"
#include "data/table/learning.h"
#include "data/table/wild_answers.h"

namespace hg::table {
namespace {

using data::Column;

data::Splitter splitterFor(const data::Dataset& dataset, const Analysis& analysis, const PartOptions& options) {
  const data::Examples examples{.count = dataset.rows(),
                                .rows = analysis.rows,
                                .targetName = analysis.target.name,
                                .classes = analysis.target.classes,
                                .values = analysis.target.values,
                                .columns = analysis.roles,
                                .given = dataset.parts};
  data::SplitOptions how{.by = options.split, .seed = options.seed};
  if (analysis.declared) how.stability = data::Stability::independent;
  if (options.folds) how.leastGroups = *options.folds;
  return {examples, how};
}

void append(std::vector<DataWarning>& warnings, const std::vector<DataWarning>& more) {
  warnings.insert(warnings.end(), more.begin(), more.end());
}

/// How later files are to read a column. Where its numbers lie is taken from the training rows, as all else is.
data::SchemaColumn schemaColumn(const Column& column, const data::NumberTransform* transform,
                                const std::vector<std::string>& levels) {
  data::SchemaColumn described{column.name, column.type, column.format};
  described.format.offsets.reset();
  if (column.type == data::ColumnType::category) described.levels = levels;
  if (column.type == data::ColumnType::number && transform != nullptr) described.format.range = transform->range;
  return described;
}

}  // namespace

void PartOptions::declare(Fields& f) {
  f.add("test", test).byDefault(test);
  f.add("validation", validation);
  f.add("seed", seed).byDefault(0);
  f.add("folds", folds);
  f.add("split", split).oneOf(data::kSplitKinds);
}

Preparation::Preparation(const data::Dataset& dataset, Analysis analysis, Reading reading, const PartOptions& options)
    : dataset_(dataset),
      analysis_(std::move(analysis)),
      reading_(std::move(reading)),
      options_(options),
      splitter_(splitterFor(dataset, analysis_, options)),
      isSearchingForCopies_(analysis_.targetColumn.has_value()),
      fitted_(analysis_.inputs.size()) {
  if (analysis_.targetColumn && !analysis_.declared) leaks_.emplace(analysis_.target, analysis_.rows);
  std::erase_if(reading_.warnings, [](const DataWarning& warning) {
    return warning.code != "constantColumn" && warning.code != "emptyColumn";
  });
}

bool Preparation::advance() {
  const std::vector<int>& inputs = analysis_.inputs;
  if (isSearchingForCopies_) {
    isSearchingForCopies_ = splitter_.advance();
  } else if (searched_ < inputs.size()) {
    searchForLeak(dataset_.columns[inputs[searched_++]]);
  } else if (fitted_ < inputs.size()) {
    fitColumn(dataset_.columns[inputs[fitted_++]]);
  } else {
    return false;
  }
  return true;
}

void Preparation::searchForLeak(const Column& column) {
  // Neighbours in time are alike, but a split by time holds out no row between them.
  if (const data::SplitColumn* clock = splitter_.clock(); clock != nullptr && clock->name == column.name) return;
  if (!leaks_ || !leaks_->givesAway(column)) return;
  analysis_.warnings.push_back(
      {"leakingColumn",
       cat("column ", quote(column.name), " alone all but gives ", quote(analysis_.target.name),
           " away; if it is not known before the answer is, ignore it, or the score will flatter the model"),
       column.name});
}

Result<std::vector<data::Split>> Preparation::split() {
  if (options_.folds) return splitter_.folds(*options_.folds);
  std::vector<data::Split> splits;
  splits.push_back(HG_TRY(splitter_.split({.test = options_.test})));
  if (analysis_.declared) dropWildTests(splits[0].test);
  return splits;
}

/// With declared columns no row may decide what is learnt from another, so a wild answer is only kept from the score.
void Preparation::dropWildTests(std::vector<int>& test) {
  const Column& column = dataset_.columns[analysis_.targetColumn.value_or(0)];
  const std::vector<int> wild = data::wildRows(column, test, data::fenceOf(analysis_.target.values));
  if (wild.empty() || wild.size() == test.size()) return;
  std::erase_if(test, [&](int row) { return std::ranges::binary_search(wild, row); });
  analysis_.warnings.push_back(data::wildCellsWarning(column, wild, dataset_.sourceRows, "such rows are not scored"));
}

Result<> Preparation::startFold(const data::Split& split) {
  fold_ = {split, analysis_.declared.value_or(Preprocessing{reading_.options})};
  if (analysis_.declared) return {};
  fitted_ = 0;
  const double share = options_.validation.value_or(validationShare(sizeOf(split.train)));
  if (share > 0 && split.validation.empty()) {
    fold_.split = HG_TRY(splitter_.splitAgain(split.train, {.validation = share, .isOptional = !options_.validation}));
    fold_.split.test = split.test;
  }
  sample_ = data::evenSample(fold_.split.train, kScalingSample);
  return {};
}

void Preparation::fitColumn(const Column& column) {
  if (std::optional<Input> input = fitInput(column, fold_.split.train, sample_)) {
    noteWildCells(*input, column, analysis_.rows, dataset_.sourceRows, fold_.warnings);
    fold_.preprocessing.schema.columns.push_back(schemaColumn(column, &input->transform, {}));
    fold_.preprocessing.inputs.push_back(*std::move(input));
  } else if (!std::ranges::contains(reading_.warnings, column.name, &DataWarning::subject)) {
    // The reader has spoken of those that are constant or empty throughout.
    fold_.warnings.push_back(
        {"unusedColumn",
         cat("column ", quote(column.name), " is the same in every training row, so the model does not use it"),
         column.name});
  }
}

Result<TargetRule> Preparation::fitTarget(std::span<const int> training) const {
  const data::Target& target = analysis_.target;
  if (target.hasClasses()) return TargetRule{target.name};
  // The wild answers are gone, so the fence is only for later rows. It is tight if this table has had slips.
  const std::vector<double> values = data::take(target.values, training);
  data::NumberStatistics statistics = data::statisticsOf(values, std::nullopt);
  if (statistics.deviation == 0 || !statistics.extremes) {
    return fail("invalidData", "the target ", quote(target.name), " is the same in every training row; add rows");
  }
  const std::optional<double> leap = analysis_.wildRows.empty() ? std::nullopt : std::optional(kSuspectLeap);
  if (const auto fence = data::fenceOf(values, leap)) statistics.fence = data::hull(*fence, *statistics.extremes);
  return TargetRule{target.name, data::TargetTransform::fitted(statistics)};
}

Result<Fold> Preparation::finishFold() {
  Fold fold = std::move(fold_);
  Preprocessing& preprocessing = fold.preprocessing;
  const data::Target& target = analysis_.target;
  if (!analysis_.declared) {
    if (preprocessing.inputs.empty()) {
      return fail(
          "invalidData", "no column is left to ",
          analysis_.targetColumn ? cat("predict ", quote(target.name), " from: each other one") : "learn from: each",
          " is ignored, constant, an id or free text; if one was misread, give it a type");
    }
    HG_TRY(limitInputs(preprocessing.inputs, sizeOf(analysis_.rows), fold.warnings));
    for (size_t i = 0; i < preprocessing.inputs.size(); ++i) {
      if (preprocessing.inputs[i].isCategory()) preprocessing.schema.columns[i].levels = preprocessing.inputs[i].levels;
    }
    preprocessing.rows = sizeOf(fold.split.train);
    if (analysis_.targetColumn) {
      const TargetRule& rule = preprocessing.target.emplace(HG_TRY(fitTarget(fold.split.train)));
      preprocessing.schema.columns.push_back(schemaColumn(dataset_.columns[*analysis_.targetColumn],
                                                          rule.transform ? &*rule.transform : nullptr, target.labels));
    }
  }

  std::vector<DataWarning> warnings = analysis_.warnings;
  // With no target, no rows are held out.
  if (analysis_.targetColumn) append(warnings, splitter_.report().warnings);
  append(warnings, fold.warnings);
  if (!options_.folds && target.hasClasses()) {
    append(warnings, data::coverageWarnings(target.labels, target.classes, fold.split));
  }
  fold.warnings = std::move(warnings);
  return fold;
}

}  // namespace hg::table
