// The figures beyond loss and accuracy, as scikit-learn defines them.
#pragma once

#include <span>

#include "base/json.h"
#include "model/model_graph.h"
#include "train/metric_sums.h"

namespace hg {

/// JSON has no NaN or infinity, so those travel as text, which the host turns back into numbers.
Json figure(double value);

/// `json` with the members of `Metrics`, in src/base/types/results.ts.
Json withMetrics(Json json, const MetricSums& sums, const ModelGraph& network);

/// Fails with `tooLarge` if the predictions for `rows` examples, or their confusion matrix, would not fit.
Result<> checkDetailsFit(const Loss& loss, int rows);

/// Adds the members of `DetailedMetrics`, in src/base/types/results.ts, for all predictions and their targets.
void addDetails(Json& metrics, const Loss& loss, std::span<const float> predictions, std::span<const float> targets);

}  // namespace hg
