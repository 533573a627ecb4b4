#include "data/anomaly/detector.h"

#include <algorithm>

#include "base/shape.h"
#include "data/pipeline/names.h"
#include "data/ranked.h"

namespace hg::anomaly {
namespace {

constexpr int kSliceValues = 1 << 19;
constexpr int kListedRows = 10;

}  // namespace

void OddRow::declare(Fields& f) {
  f.add("row", row);
  f.add("score", score);
  f.add("columns", columns);
}

void Findings::declare(Fields& f) {
  f.add("scores", scores);
  f.add("causes", causes);
  f.add("names", names);
  f.add("typical", typical);
  f.add("oddest", oddest);
  f.add("warnings", warnings);
}

Result<int> Detector::open(data::Dataset& dataset, Preprocessing preprocessing) {
  *this = {};
  dataset_ = &dataset;
  preprocessing_ = std::move(preprocessing);
  std::vector<std::string> sources = dataset.names();
  if (preprocessing_.series && dataset.rows() > 0) {
    const series::Series series = HG_TRY(series::orderedAs(dataset, preprocessing_.series->ordering, 0, {}));
    Residuals residuals = HG_TRY(residualsOf(series, preprocessing_.series->residuals));
    warnings_ = series.warnings;
    dataset.columns = std::move(residuals.columns);
    sources = std::move(residuals.sources);
  }
  encoder_ = HG_TRY(table::Encoder::create(preprocessing_.table, dataset));
  blocks_ = blocksOf(preprocessing_.table);
  const data::Finder find = data::nameFinder(dataset.names());
  for (const Block& block : blocks_) {
    const std::optional<int> position = find(block.input->name);
    columns_.push_back(position ? &dataset.columns[*position] : nullptr);
    // The columns that come from one source are next to each other.
    const std::string& name = position && preprocessing_.series ? sources[*position] : block.input->name;
    if (names_.empty() || names_.back() != name) names_.push_back(name);
    sources_.push_back(sizeOf(names_) - 1);
  }
  return encoder_->width();
}

std::span<const float> Detector::nextFeatures() {
  const int first = sizeOf(verdicts_.scores);
  rows_ = data::allRows(std::min(dataset_->rows() - first, ceilDiv(kSliceValues, encoder_->width())));
  for (int& row : rows_) row += first;
  features_ = featuresOf(*encoder_, blocks_, rows_);
  return features_;
}

Result<> Detector::judge(std::span<const float> restored) {
  if (restored.size() != features_.size()) {
    return fail("invalidSpec", "an anomaly model's network must give as many values as it takes");
  }
  anomaly::judge({rows_, features_, restored}, blocks_, columns_, sources_, preprocessing_.table.rows.value_or(1),
                 verdicts_);
  return {};
}

Findings Detector::findings() const {
  const auto& [scores, causes] = verdicts_;
  std::vector<Ranked> order;
  for (int row = 0; row < sizeOf(scores); ++row) order.push_back({scores[row], row});
  sortFalling(order);
  Findings found{scores, causes, names_, order.empty() ? 0 : order[order.size() / 2].value, {}, warnings_};
  for (const auto& [score, row] : std::span(order).first(std::min(sizeOf(order), kListedRows))) {
    OddRow& odd = found.oddest.emplace_back(dataset_->sourceRows[row], score);
    for (const int cause : std::span(causes).subspan(static_cast<size_t>(row) * kMostCauses, kMostCauses)) {
      if (cause >= 0) odd.columns.push_back(names_[cause]);
    }
  }
  return found;
}

}  // namespace hg::anomaly
