// One pass through some rows of a data set, a run of steps at a time: the order, the batches and the sums.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "train/loss_weights.h"
#include "train/metric_sums.h"
#include "train/step.h"

namespace hg {

/// How long a run should take: short enough for a prompt abort, long enough to hide the read-back.
constexpr double kRunMilliseconds = 50;

/// How many steps of `msPerStep` make a run, up to `most`. It is one if that pace is zero, for not known.
int stepsOfRun(double msPerStep, int most);

/// The steps of one run, with the tables that step.h describes. A table that the step does not read is empty.
struct Run {
  int steps = 0;
  int examples = 0;
  std::vector<float> rows;
  std::vector<std::vector<float>> lossWeights;
  std::vector<float> scalars;
  std::vector<float> keys;

  /// Gives the tables up, under the names of their buffers.
  ByName<std::vector<float>> takeTables();
};

/// Step::weightsEach for these parts of a loss.
std::vector<int> weightsEachOf(std::span<const LossWeights> parts);

/// The model's loss, from a step's row of the log.
double stepLoss(const ModelGraph& network, std::span<const float> row);

class EpochIterator {
 public:
  Step step;
  /// The rows to go through. It is the caller's to shuffle, before the first run of a pass.
  std::vector<int> order;

  /// The rows and loss weights of the run from `position` on, sized for steps of `msPerStep`, or of a single step if
  /// that is zero. There are no `parts` if the step takes no loss.
  Run plan(std::span<const LossWeights> parts, int position, double msPerStep);
  /// Moves the cursor past the planned run, and gives its sums. `log` is empty if the step keeps none.
  MetricSums finish(std::span<const float> log, EpochCursor& cursor);

 private:
  /// For each planned batch, what its losses count for in their means, and its scored labels.
  std::vector<MetricSums> batches_;
  /// Each part's total weight in all of `order`, for a step whose batches make up one loss.
  std::vector<double> totals_;
};

/// The batch in which to evaluate or predict. A network has three, so that any number of rows needs few programs.
int inferenceBatch(const ModelGraph& network, int rows);

}  // namespace hg
