// One call of fit, evaluate or predict: it checks the data, plans each run of steps and sums what they log.
// The host shows it the data, then calls plan(), runs the steps and calls finish(), until done().
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "train/model.h"
#include "train/settings.h"
#include "train/step.h"
#include "train/tensors.h"

namespace hg {

/// How long a run should take: short enough for a prompt abort, long enough to hide the read-back.
constexpr double kRunMilliseconds = 50;

/// The steps of one run, with the tables that step.h describes.
struct Run {
  int steps = 0;
  int examples = 0;
  std::vector<float> rows;
  std::vector<float> shares;
  std::vector<float> scalars;
};

/// Sums over some examples.
struct Tally {
  double loss = 0;
  double correct = 0;
  int examples = 0;
};

struct Report {
  /// Both count from 1, within the job.
  int epoch = 0;
  int64_t step = 0;
  int steps = 0;
  Tally run;
  /// Present when the run ended an epoch.
  std::optional<Tally> wholeEpoch;
};

class Job {
 public:
  /// `request` holds x and y, as parseTensorInfo() reads them, and a fit's options. The model is left as it is.
  static Result<Job> create(Task task, const Model& model, const Json& request, const Target& target);

  const Step& step() const { return step_; }
  const TensorInfo& x() const { return x_; }
  int64_t totalSteps() const { return int64_t{settings_.epochs} * ceilDiv(x_.rows(), settings_.batchSize); }
  bool done() const { return stepsDone_ == totalSteps(); }

  /// Checks rows of a float32 x.
  Result<> scanInputs(std::span<const uint8_t> bytes, int firstRow) const;
  /// Checks rows of y, which must come in order.
  Result<> scanTargets(const Network& network, std::span<const uint8_t> bytes, int firstRow);

  /// The next run, sized for steps of `msPerStep`, or a single step if that is zero. Its size changes no result.
  /// A fit's optimiser must have been adopted by the model.
  Run plan(const Model& model, double msPerStep);
  /// Counts the planned run as done. `log` is the step's result, and empty for a prediction.
  Report finish(Model& model, std::span<const float> log);

 private:
  void planBatch(Run& run, std::span<const int> rows) const;
  double weightOf(int row) const;

  Step step_;
  Settings settings_;
  TensorInfo x_;
  TensorInfo y_;
  /// Each example's class, kept only for class weights.
  std::vector<float> labels_;

  std::vector<int> order_;
  int epochsDone_ = 0;
  int64_t stepsDone_ = 0;
  int plannedSteps_ = 0;
  /// The epoch so far. Its number of examples is the next position in order_.
  Tally epoch_;
};

}  // namespace hg
