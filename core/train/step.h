// One step as one graph: pick the batch, run forward, and then update the weights, log the metrics or predict.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/model_graph.h"
#include "model/optimizers.h"
#include "train/pages.h"

namespace hg {

// The host fills tables before a run, with a row for each of its steps.
/// [steps, batch]: the examples of each batch, and kNoRow past the end of a short one.
constexpr const char* kRowsTable = "rows";
/// [steps, batch * sharesEach]: each example's share of its batch's loss. Shares hold the mask, all weights and the
/// mean.
constexpr const char* kSharesTable = "shares";
/// [steps, kScalarColumns]: the optimiser's coefficients, and then the norm to clip at. A private step has kPassColumns
/// more: whether the pass is its last, the norm to clip each example at, and one over the expected size of a batch.
constexpr const char* kScalarsTable = "scalars";
/// [steps, kRandomKeys]: what a network's random layers draw from.
constexpr const char* kKeysTable = "keys";

// The host reads results after a run.
/// [steps, kLogColumns]. A private run has one row, of sums, which the host starts at zero.
constexpr const char* kLog = "log";
/// [batch, values].
constexpr const char* kPredictions = "predictions";
/// Followed by a weight's name.
constexpr const char* kGradientPrefix = "gradient/";

constexpr int kNoRow = -1;
constexpr int kScalarColumns = Coefficients<double>::kCount + 1;
constexpr int kPassColumns = 3;
/// The most values in one tensor of a step, and in the predictions of one call.
constexpr int64_t kMaxTensorSize = int64_t{1} << 28;
/// The batch's loss, and its number of correct labels among those that have a share.
constexpr int kLogColumns = 2;

/// What decides a step's graph, beside the network. Rates, weights of examples and their number are not among it.
struct Step {
  enum class Kind : uint8_t {
    /// Logs, and updates the weights.
    train,
    /// Logs.
    measure,
    /// Logs and predicts.
    score,
    predict,
    /// Gives the gradients that training would use.
    differentiate,
  };

  Kind kind = Kind::predict;
  int batch = 1;
  std::vector<Page> x = {};
  std::vector<Page> y = {};
  /// One for each example, or one for each of its labels when classes are weighed along a sequence.
  int sharesEach = 1;
  std::optional<Optimizer> optimizer = {};
  bool clips = false;
  /// A layer whose output takes the place of the predictions.
  std::optional<int> layer = {};
  /// Above zero for a private step. The graph is then one pass over `batch` of its rows, and the tables hold this many.
  int passes = 0;
  /// Whether it trains as correction.h says. The network then runs as it predicts, and the scalars are the limits.
  bool corrects = false;

  bool isPrivate() const { return passes > 0; }
  bool logs() const { return kind <= Kind::score; }
  bool isTraining() const { return kind == Kind::train || kind == Kind::differentiate; }
  /// The steps that the tables have rows for.
  int maxSteps() const;
  /// Equal for steps of one model that have the same graph, so that they share a program.
  std::string key(const ModelGraph& network) const;
  /// What the host reads after a run, with any log first.
  std::vector<Source> results(const ModelGraph& network) const;
};

/// `scalesLoss` is for a device that stores gradients as half floats.
void buildStep(Graph& graph, const ModelGraph& network, const Step& step, bool scalesLoss = false);

}  // namespace hg
