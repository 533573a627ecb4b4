// One pass through some rows of a data set, a run of steps at a time: the order, the batches and the sums.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "train/examples.h"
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
  std::vector<float> shares;
  std::vector<float> scalars;
  std::vector<float> keys;
};

class Sweep {
 public:
  Step step;
  /// The rows to go through. It is the caller's to shuffle, before the first run of a pass.
  std::vector<int> order;
  /// Empty for equal weights.
  std::vector<double> classWeights;

  /// The rows and shares of the run from `position` on, sized for steps of `msPerStep`, or of a single step if that is
  /// zero.
  Run plan(const Examples& examples, int position, double msPerStep);
  /// Moves the cursor past the planned run, and gives its sums. `log` is empty if the step keeps none.
  MetricSums finish(std::span<const float> log, EpochCursor& cursor) const;
  /// That of an example's term, from its own weight and its class's.
  double weightOf(const Examples& examples, int row, int term) const;
  /// The labels that weigh anything, among those that `shares` are for.
  double countScored(const Examples& examples, std::span<const float> shares) const;
  /// That of all the examples in `order`.
  double totalWeight(const Examples& examples) const { return sumWeights(examples, order); }

 private:
  double sumWeights(const Examples& examples, std::span<const int> rows) const;
  /// Fills in a batch's shares, and gives the sum of its weights.
  double share(const Examples& examples, std::span<const int> rows, std::span<float> shares) const;

  /// For each planned batch, what its loss counts for in the mean, and its scored labels.
  std::vector<MetricSums> batches_;
};

/// The batch in which to evaluate or predict. A network has three, so that any number of rows needs few programs.
int inferenceBatch(const ModelGraph& network, int rows);

}  // namespace hg
