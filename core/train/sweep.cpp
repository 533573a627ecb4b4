#include "train/sweep.h"

#include <algorithm>
#include <bit>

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

Run Sweep::plan(const Examples& examples, int position, double msPerStep) {
  require(position < sizeOf(order), "a finished sweep plans no run");
  const int batch = step.batch;
  const int left = sizeOf(order) - position;
  const auto shareColumns = static_cast<size_t>(batch) * step.sharesEach;

  Run run;
  run.steps = stepsOfRun(msPerStep, std::min(step.maxSteps(), ceilDiv(left, batch)));
  run.examples = std::min(run.steps * batch, left);
  run.rows.assign(static_cast<size_t>(step.maxSteps()) * batch, kNoRow);
  std::copy_n(order.begin() + position, run.examples, run.rows.begin());
  batches_.assign(run.steps, {});
  if (step.kind == Step::Kind::predict) return run;

  run.shares.assign(step.maxSteps() * shareColumns, 0);
  for (int i = 0; i < run.steps; ++i) {
    const auto rows = std::span(order).subspan(position + (i * batch), std::min(batch, left - (i * batch)));
    const auto shares = std::span(run.shares).subspan(i * shareColumns, shareColumns);
    const double weight = share(examples, rows, shares);
    // A measurement is the weighted mean over all rows, whatever the batches. Training reports what it minimised.
    batches_[i] = {.weight = step.isTraining() ? sizeOf(rows) : weight, .scored = countScored(examples, shares)};
  }
  return run;
}

double Sweep::countScored(const Examples& examples, std::span<const float> shares) const {
  const auto count = std::ranges::count_if(shares, [](float each) { return each > 0; });
  return static_cast<double>(count) * examples.yPages[0].source.shape[1] / step.sharesEach;
}

double Sweep::sumWeights(const Examples& examples, std::span<const int> rows) const {
  double sum = 0;
  for (const int row : rows) {
    for (int term = 0; term < step.sharesEach; ++term) sum += weightOf(examples, row, term);
  }
  return sum;
}

double Sweep::share(const Examples& examples, std::span<const int> rows, std::span<float> shares) const {
  const double sum = sumWeights(examples, rows);
  // A batch that weighs nothing has no loss, where PyTorch's is NaN.
  if (sum == 0) return 0;
  size_t cell = 0;
  for (const int row : rows) {
    for (int term = 0; term < step.sharesEach; ++term) {
      shares[cell++] = static_cast<float>(weightOf(examples, row, term) / sum);
    }
  }
  return sum;
}

double Sweep::weightOf(const Examples& examples, int row, int term) const {
  const double own = examples.weights.empty() ? 1 : examples.weights[row];
  if (classWeights.empty()) return own;
  const double label = examples.targets[(static_cast<size_t>(row) * step.sharesEach) + term];
  if (classWeights.size() > 2) return own * classWeights[static_cast<size_t>(label)];
  // A binary label may lie between its two classes.
  return own * (((1 - label) * classWeights[0]) + (label * classWeights[1]));
}

MetricSums Sweep::finish(std::span<const float> log, EpochCursor& cursor) const {
  require(!step.logs() || log.size() >= batches_.size() * kLogColumns, "the log has a row for each step");
  MetricSums run;
  for (size_t i = 0; i < batches_.size(); ++i) {
    const int examples = std::min(step.batch, sizeOf(order) - cursor.rows);
    cursor.rows += examples;
    // Step by step into both, so that an epoch's sum does not depend on how it was cut into runs.
    for (MetricSums* sums : {&run, &cursor.sums}) {
      sums->examples += examples;
      if (!step.logs()) continue;
      sums->weight += batches_[i].weight;
      sums->scored += batches_[i].scored;
      sums->losses += log[i * kLogColumns] * batches_[i].weight;
      sums->correct += log[(i * kLogColumns) + 1];
    }
  }
  return run;
}

}  // namespace hg
