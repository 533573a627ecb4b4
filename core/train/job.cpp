#include "train/job.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "base/random.h"

namespace hg {
namespace {

/// The most values in one tensor of a step, and in the predictions of one call.
constexpr int64_t kMaxTensorSize = int64_t{1} << 28;
/// What evaluate and predict aim to keep a step's tensors under.
constexpr int64_t kInferenceTensorSize = int64_t{1} << 20;
constexpr int kSmallBatch = 16;
constexpr int kLargeBatch = 256;

/// One of three sizes, so that any number of rows is served by few programs.
int inferenceBatch(const Network& network, int rows) {
  const int wanted = rows <= 4 * kSmallBatch ? kSmallBatch : kLargeBatch;
  return rows <= 1 ? 1 : static_cast<int>(std::clamp<int64_t>(kInferenceTensorSize / network.widest, 1, wanted));
}

/// A short batch is masked, so that a few examples need no new program. Only a batch far beyond the data shrinks.
int trainingBatch(int batchSize, int rows) {
  return std::min(batchSize, std::max(kLargeBatch, static_cast<int>(std::bit_ceil(static_cast<unsigned>(rows)))));
}

}  // namespace

Result<Job> Job::create(Task task, const Model& model, const Json& request, const Target& target) {
  const Network& network = model.network;
  Job job;
  if (task == Task::fit) job.settings_ = HG_TRY(parseFitSettings(request["options"], model));
  job.x_ = HG_TRY(checkInputs(network, request["x"]));
  const int rows = job.x_.rows();

  Step& step = job.step_;
  step.task = task;
  step.batch = task == Task::fit ? trainingBatch(job.settings_.batchSize, rows) : inferenceBatch(network, rows);
  step.optimizer = job.settings_.optimizer;
  step.clips = job.settings_.clipNorm > 0;
  job.settings_.batchSize = step.batch;
  if (step.batch * network.widest > kMaxTensorSize) {
    return fail("tooLarge", "fit options: a batch of ", step.batch, " examples with ", network.widest,
                " values each does not fit; use a batchSize of at most ", kMaxTensorSize / network.widest);
  }

  const ElementType type = job.x_.type == ArrayType::uint8 ? ElementType::uint8 : ElementType::float32;
  step.x = HG_TRY(paginate("x", rows, job.x_.columns(), type, target));
  if (task == Task::predict) {
    const int64_t most = kMaxTensorSize / elementCount(network.output);
    if (rows > most) return fail("tooLarge", "x: ", rows, " predictions do not fit; ask for ", most, " at a time");
    return job;
  }
  if (rows == 0) return fail("invalidData", "x: shape ", job.x_.shape, " holds no examples; give at least one");
  job.y_ = HG_TRY(checkTargets(network, request["y"], rows));
  step.y = HG_TRY(paginate("y", rows, job.y_.columns(), ElementType::float32, target));
  return job;
}

Result<> Job::scanInputs(std::span<const uint8_t> bytes, int firstRow) const {
  return checkFinite(bytes, int64_t{firstRow} * x_.columns(), x_.columns(), "x", "invalidData");
}

Result<> Job::scanTargets(const Network& network, std::span<const uint8_t> bytes, int firstRow) {
  const std::vector<float> targets = HG_TRY(readTargets(network, y_, bytes, firstRow));
  if (!settings_.classWeights.empty()) labels_.insert(labels_.end(), targets.begin(), targets.end());
  return {};
}

Run Job::plan(const Model& model, double msPerStep) {
  require(!done(), "a finished job plans no run");
  const int position = epoch_.examples;
  if (position == 0) {
    order_.resize(x_.rows());
    std::iota(order_.begin(), order_.end(), 0);
    if (settings_.shuffle) Random(model.seed, RandomUse::shuffle, model.epochs).shuffle(order_);
  }

  const int batch = step_.batch;
  const auto capacity = static_cast<size_t>(step_.maxSteps());
  const double most = std::min(step_.maxSteps(), ceilDiv(x_.rows() - position, batch));
  plannedSteps_ = msPerStep > 0 ? static_cast<int>(std::clamp(kRunMilliseconds / msPerStep, 1.0, most)) : 1;

  Run run;
  run.rows.assign(capacity * batch, kNoRow);
  run.shares.assign(capacity * batch, 0);
  while (run.steps < plannedSteps_) {
    const int first = position + run.examples;
    planBatch(run, std::span(order_).subspan(first, std::min(batch, x_.rows() - first)));
    if (!step_.optimizer) continue;
    Coefficients<double> coefficients = step_.optimizer->coefficients(model.step + run.steps);
    for (const double* coefficient : coefficients.all()) run.scalars.push_back(static_cast<float>(*coefficient));
    run.scalars.push_back(static_cast<float>(settings_.clipNorm));
  }
  run.scalars.resize(capacity * kScalarColumns);
  return run;
}

void Job::planBatch(Run& run, std::span<const int> rows) const {
  double total = 0;
  for (const int row : rows) total += weightOf(row);
  size_t cell = static_cast<size_t>(run.steps) * step_.batch;
  for (const int row : rows) {
    run.rows[cell] = static_cast<float>(row);
    // A batch whose classes all weigh nothing has no loss, where PyTorch's is NaN.
    run.shares[cell++] = total > 0 ? static_cast<float>(weightOf(row) / total) : 0;
  }
  run.steps += 1;
  run.examples += sizeOf(rows);
}

double Job::weightOf(int row) const {
  const std::vector<double>& weights = settings_.classWeights;
  if (weights.empty()) return 1;
  // A binary label may lie between its two classes.
  const double label = labels_[row];
  return weights.size() == 2 ? ((1 - label) * weights[0]) + (label * weights[1]) : weights[static_cast<size_t>(label)];
}

Report Job::finish(Model& model, std::span<const float> log) {
  require(log.empty() || sizeOf(log) >= plannedSteps_ * kLogColumns, "the log has a row for each step");
  if (step_.task == Task::fit) {
    model.step += plannedSteps_;
    if (epoch_.examples == 0) model.epochs += 1;
  }
  stepsDone_ += plannedSteps_;

  Report report{epochsDone_ + 1, stepsDone_, plannedSteps_, {}, {}};
  for (size_t i = 0; i < static_cast<size_t>(plannedSteps_); ++i) {
    const int examples = std::min(step_.batch, x_.rows() - epoch_.examples);
    // Step by step into both, so that an epoch's sum does not depend on how it was cut into runs.
    for (Tally* tally : {&report.run, &epoch_}) {
      tally->examples += examples;
      if (log.empty()) continue;
      tally->loss += double{log[i * kLogColumns]} * examples;
      tally->correct += log[(i * kLogColumns) + 1];
    }
  }
  if (epoch_.examples == x_.rows()) {
    report.wholeEpoch = std::exchange(epoch_, {});
    epochsDone_ += 1;
  }
  return report;
}

}  // namespace hg
