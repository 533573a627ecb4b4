#include "train/epoch_iterator.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace hg {
namespace {

/// What a step of evaluate or predict aims to stay under: the values of its widest tensor, and its operations.
constexpr int64_t kInferenceValues = int64_t{1} << 20;
constexpr int64_t kInferenceFlops = int64_t{1} << 30;
constexpr int64_t kLargestInferenceBatch = 256;
/// Work on padding that costs less than the steps and the program it saves.
constexpr int64_t kNegligibleFlops = int64_t{1} << 24;

}  // namespace

int stepsOfRun(double msPerStep, int most) {
  return msPerStep > 0 ? static_cast<int>(std::clamp<double>(kRunMilliseconds / msPerStep, 1, most)) : 1;
}

int inferenceBatch(const ModelGraph& network, int rows) {
  int64_t flops = 1;
  for (const LayerSummary& layer : network.layers) flops += layer.flops;
  const int64_t fits = std::min({kInferenceValues / network.widest, kInferenceFlops / flops, kLargestInferenceBatch});
  const int large = static_cast<int>(std::bit_floor(static_cast<uint64_t>(std::max<int64_t>(fits, 1))));
  const int small = std::min(large, std::max(large / 16, 4));
  for (const int batch : {large, small}) {
    const int padding = (ceilDiv(rows, batch) * batch) - rows;
    const bool isOversized = rows <= 1 || (batch > small && rows <= batch / 4);
    if (!isOversized && (padding <= rows / 3 || padding <= kNegligibleFlops / flops)) return batch;
  }
  return 1;
}

ByName<std::vector<float>> Run::takeTables() {
  ByName<std::vector<float>> tables;
  const auto add = [&tables](std::string name, std::vector<float>& values) {
    if (!values.empty()) tables.emplace_back(std::move(name), std::move(values));
  };
  add(kRowsTable, rows);
  for (int i = 0; i < sizeOf(lossWeights); ++i) add(lossWeightsTable(i), lossWeights[i]);
  add(kScalarsTable, scalars);
  add(kKeysTable, keys);
  return tables;
}

std::vector<int> weightsEachOf(std::span<const LossWeights> parts) {
  std::vector<int> counts;
  for (const LossWeights& part : parts) counts.push_back(part.each());
  return counts;
}

double stepLoss(const ModelGraph& network, std::span<const float> row) {
  double loss = 0;
  for (int i = 0; i < countLossParts(network); ++i) {
    loss += row[static_cast<size_t>(i) * kLogColumns] * (i < sizeOf(network.outputs) ? network.outputs[i].weight : 1);
  }
  return loss;
}

Run EpochIterator::plan(std::span<const LossWeights> parts, int position, double msPerStep) {
  const int batch = step.batch;
  const int left = sizeOf(order) - position;
  require(left > 0, "a finished epoch plans no run");

  Run run;
  run.steps = stepsOfRun(msPerStep, std::min(step.maxSteps(), ceilDiv(left, batch)));
  run.examples = std::min(run.steps * batch, left);
  // A device keeps a table of one column as a single row, which the host writes whole.
  const auto tableRows = static_cast<size_t>(batch == 1 ? step.maxSteps() : run.steps);
  run.rows.assign(tableRows * batch, kNoRow);
  std::copy_n(order.begin() + position, run.examples, run.rows.begin());
  batches_.assign(run.steps, MetricSums::of(std::vector<LossSums>(parts.size()), 0));
  for (int i = 0; i < run.steps; ++i) batches_[i].examples = std::min(batch, left - (i * batch));

  run.lossWeights.resize(parts.size() * (step.perExample ? 2 : 1));
  for (size_t p = 0; p < parts.size(); ++p) {
    const LossWeights& part = parts[p];
    if (step.kind == StepKind::differentiateInputs && totals_.size() == p) totals_.push_back(part.total(order));
    const auto columns = static_cast<size_t>(batch) * part.each();
    run.lossWeights[p].resize(tableRows * columns);
    for (int i = 0; i < run.steps; ++i) {
      const auto rows = std::span(order).subspan(position + (i * batch), batches_[i].examples);
      const auto weights = std::span(run.lossWeights[p]).subspan(i * columns, columns);
      const double total = totals_.empty() ? part.total(rows) : totals_[p];
      part.write(rows, total, weights);
      // A measurement is the weighted mean over all rows, whatever the batches. Training reports what it minimised.
      batches_[i].part(p) = {.weight = step.isTraining() ? sizeOf(rows) : total,
                             .scored = part.countScored(weights),
                             .factor = part.factor()};
    }
    if (!step.perExample) continue;
    std::vector<float>& alone = run.lossWeights[parts.size() + p];
    alone.resize(columns);
    for (int i = 0; i < run.examples; ++i) {
      const auto row = std::span(order).subspan(position + i, 1);
      part.write(row, part.total(row), std::span(alone).subspan(static_cast<size_t>(i) * part.each()));
    }
  }
  return run;
}

MetricSums EpochIterator::finish(std::span<const float> log, EpochCursor& cursor) {
  const auto columns = static_cast<size_t>(step.logColumns());
  require(!step.logs() || log.size() >= batches_.size() * columns, "the log has a row for each step");
  MetricSums run;
  for (size_t i = 0; i < batches_.size(); ++i) {
    MetricSums& batch = batches_[i];
    for (size_t p = 0; step.logs() && p < batch.partCount(); ++p) {
      LossSums& part = batch.part(p);
      const float* entry = &log[(i * columns) + (p * kLogColumns)];
      part.losses = entry[0] * part.weight;
      part.correct = part.scored > 0 ? entry[1] : 0;
    }
    // Step by step into both, so that an epoch's sum does not depend on how it was cut into runs.
    run += batch;
    cursor.sums += batch;
    cursor.rows += static_cast<int>(batch.examples);
  }
  return run;
}

}  // namespace hg
