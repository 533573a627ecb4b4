#include "data/anomaly/preparation.h"

#include <algorithm>

#include "base/shape.h"
#include "data/anomaly/denoising.h"
#include "data/pipeline/names.h"
#include "data/series/fields.h"
#include "data/series/schema.h"

namespace hg::anomaly {
namespace {

constexpr int kFewestRows = 10;

}  // namespace

void PrepareOptions::declare(Fields& f) {
  f.add("timeline", timeline);
  f.add("ignore", ignore).typeScript("readonly string[]").byDefault(Json::array());
  f.add("seed", seed).byDefault(0);
  f.add("reading", reading);
  f.add("misplaced", misplaced);
}

void Prepared::declare(Fields& f) {
  f.add("preprocessing", preprocessing).typeScript("{ kind: 'anomalies'; version: number }");
  f.add("spec", spec).typeScript("ModelSpec");
  f.add("fit", fit).typeScript("FitOptions");
  f.add("splitReason", splitReason);
  f.add("width", width);
  f.add("spoiled", spoiled);
  f.add("clean", clean);
  f.add("warnings", warnings);
}

Result<> Preparation::takeResiduals(data::Dataset& dataset, const PrepareOptions& options) {
  series::Series series = HG_TRY(series::findSeries(dataset, options.timeline.value_or(series::TimelineOptions()), {}));
  std::vector<int> ignored;
  for (const std::string& name : options.ignore) ignored.push_back(HG_TRY(dataset.find(name, "ignore")));
  const std::vector<int> columns = series::inputColumns(series, ignored);
  series_ = {series::schemaOf(series, options.reading.options, columns), series.ordering,
             fitResiduals(series, columns)};
  seriesWarnings_ = options.reading.warnings;
  seriesWarnings_.insert(seriesWarnings_.end(), series.warnings.begin(), series.warnings.end());
  dataset.columns = HG_TRY(residualsOf(series, series_->residuals)).columns;
  return {};
}

Result<> Preparation::start(data::Dataset& dataset, const PrepareOptions& options) {
  if (!options.misplaced.empty()) {
    return fail("invalidOption", "the option ", options.misplaced[0], " needs a target, the column to predict: one of ",
                data::listNames(dataset.names()));
  }
  if (dataset.rows() < kFewestRows) {
    return fail("invalidData", "with no target the model learns which rows are usual, and ",
                data::rowsText(dataset.rows()), " cannot show that; give at least ", kFewestRows);
  }
  dataset_ = &dataset;
  seed_ = options.seed;
  series_.reset();
  if (options.timeline) HG_TRY(takeResiduals(dataset, options));
  const table::ColumnOptions columns{.ignore = series_ ? std::vector<std::string>() : options.ignore};
  table_.emplace(dataset, HG_TRY(table::analyze(dataset, columns, options.reading)), options.reading,
                 table::PartOptions{.validation = 0});
  return table_->startFold({data::allRows(dataset.rows())});
}

Result<Prepared> Preparation::finish() {
  table::Fold fold = HG_TRY(table_->finishFold());
  const Preprocessing preprocessing{std::move(fold.preprocessing), series_};
  const std::vector<Block> blocks = blocksOf(preprocessing.table);
  if (!std::ranges::any_of(blocks, &Block::isJudged)) {
    return fail("invalidData", "no column of numbers or categories varies, so no row can be odd");
  }
  // A wild cell is what the model is there to find.
  std::erase_if(fold.warnings, [](const DataWarning& warning) { return warning.code == "wildCells"; });

  table::Encoder encoder = HG_TRY(table::Encoder::create(preprocessing.table, *dataset_));
  const int width = encoder.width();
  const std::vector<int> rows = data::evenSample(fold.split.train, mostRows(width));
  Pairs pairs = drawPairs(featuresOf(encoder, blocks, rows), blocks, seed_);
  const int count = sizeOf(pairs.clean) / width;
  return Prepared{
      preprocessing.write(),
      denoiser(width),
      denoiserTraining(sizeOf(rows), count),
      "No target was given, so the model learnt what is usual and scores how odd each row is; none was held out.",
      width,
      std::move(pairs.spoiled),
      std::move(pairs.clean),
      series_ ? seriesWarnings_ : fold.warnings};
}

}  // namespace hg::anomaly
