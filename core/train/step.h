// One step as one graph: pick the batch, run forward, and then update the weights, log the metrics or predict.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/schema.h"
#include "model/model_graph.h"
#include "model/optimizers.h"
#include "train/shards.h"

namespace hg {

// The host fills tables before a run, with a row for each of its steps.
/// [steps, batch]: the examples of each batch, and kNoRow past the end of a short one.
constexpr const char* kRowsTable = "rows";
/// [steps, batch * weights each], for each part of the loss: see loss_weights.h. They hold the mask, all weights and
/// the mean. With `perExample`, as many tables follow in which each example is a batch of its own.
inline std::string lossWeightsTable(int part) { return cat("lossWeights", part); }
/// [steps, kScalarColumns]: the optimiser's coefficients, and then the norm to clip at. A private step has kPassColumns
/// more: whether the pass is its last, the norm to clip each example at, and one over the expected size of a batch.
constexpr const char* kScalarsTable = "scalars";
/// [steps, kRandomKeys]: what a network's random layers draw from.
constexpr const char* kKeysTable = "keys";

// The host reads results after a run.
/// [steps, kLogColumns for each part of the loss]. A private run has one row, of sums, which the host starts at zero.
constexpr const char* kLog = "log";
/// Followed by a weight's name.
constexpr const char* kGradientPrefix = "gradient/";

constexpr int kNoRow = -1;
constexpr int kScalarColumns = Coefficients<double>::kCount + 1;
constexpr int kPassColumns = 3;
/// The most values in one tensor of a step, and in the predictions of one call.
constexpr int64_t kMaxTensorSize = int64_t{1} << 28;
/// A part's loss, and its number of correct labels among those that weigh anything.
constexpr int kLogColumns = 2;

enum class StepKind : uint8_t {
  /// Logs, and updates the weights.
  train,
  /// Logs.
  measure,
  predict,
  /// Gives the gradients that training would use.
  differentiate,
  /// Gives the gradient at each input: of the loss, or of a chosen output's value, whose position is the first scalar.
  differentiateInputs,
};

/// A buffer that the host reads after a run.
struct StepResult {
  std::string name;
  Shape shape;
  /// Where its tensor goes in the answer to the caller, which is the tensor itself if the path is empty. It has none if
  /// it is for the core.
  std::optional<std::vector<std::string>> path = {};
  /// Whether its first axis is the batch, so that the answer joins the real rows of all runs.
  bool hasRows = true;

  void declare(Fields& f);
};

/// What decides a step's graph, beside the network. Rates, weights of examples and their number are not among it.
struct Step {
  StepKind kind = StepKind::predict;
  int batch = 1;
  DataLayout data = {};
  /// For each part of the loss, the weights that an example has. Empty if the step takes no loss.
  std::vector<int> weightsEach = {};
  std::optional<Optimizer> optimizer = {};
  bool clips = false;
  /// Above zero for a private step. The graph is then one pass over `batch` of its rows, and the tables hold this many.
  int passes = 0;
  /// Whether it trains as correction.h says. The network then runs as it predicts, and the scalars are the limits.
  bool corrects = false;
  /// measure: whether it also gives the core its predictions, and the caller each example's loss and accuracy.
  bool details = false;
  bool perExample = false;
  /// predict: whether it also gives the recurrences' last states.
  bool returnsState = false;
  /// differentiateInputs with no loss: the position of the output.
  int chosenOutput = 0;

  bool isPrivate() const { return passes > 0; }
  bool logs() const { return kind <= StepKind::measure; }
  bool isTraining() const { return kind == StepKind::train || kind == StepKind::differentiate; }
  int logColumns() const { return kLogColumns * sizeOf(weightsEach); }
  /// The steps that the tables have rows for.
  int maxSteps() const;
  /// Equal for steps of one model that have the same graph, so that they share a program.
  std::string key(const ModelGraph& network) const;
  /// Those that are for the core come first: any log, and then with `details` each output's predictions.
  std::vector<StepResult> results(const ModelGraph& network) const;
};

/// `scalesLoss` is for a device that stores gradients as half floats.
void buildStep(Graph& graph, const ModelGraph& network, const Step& step, bool scalesLoss = false);

}  // namespace hg
