// One step as one graph: pick the batch, run forward, and then update the weights, log the metrics or predict.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "nn/network.h"
#include "nn/optimizers.h"
#include "train/pages.h"

namespace hg {

enum class Task : uint8_t { fit, evaluate, predict };

// The host fills three tables before a run, with a row for each of its steps.
/// [steps, batch]: the examples of each batch, and kNoRow past the end of a short one.
constexpr const char* kRowsTable = "rows";
/// [steps, batch]: each example's share of its batch's loss. Shares hold the mask, the class weights and the mean.
constexpr const char* kSharesTable = "shares";
/// [steps, kScalarColumns]: the optimiser's coefficients, and then the norm to clip at.
constexpr const char* kScalarsTable = "scalars";
/// What the host reads after a run. Either predictions, [batch, outputs], or a log, [steps, kLogColumns].
constexpr const char* kResult = "result";

constexpr int kNoRow = -1;
constexpr int kScalarColumns = Coefficients<double>::kCount + 1;
/// The batch's loss, and its number of correct examples.
constexpr int kLogColumns = 2;

/// What decides a step's graph, beside the network. Rates, class weights and the number of rows are not among it.
struct Step {
  Task task = Task::predict;
  int batch = 1;
  std::vector<Page> x = {};
  std::vector<Page> y = {};
  std::optional<Optimizer> optimizer = {};
  bool clips = false;

  /// The steps that the tables have rows for.
  int maxSteps() const;
  /// Equal for steps that have the same graph, so that they share a program.
  std::string key() const;
};

void buildStep(Graph& graph, const Network& network, const Step& step);

}  // namespace hg
