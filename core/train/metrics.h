// The figures that a call reports. Those beyond loss and accuracy are as scikit-learn defines them.
#pragma once

#include <span>

#include "base/json.h"
#include "model/model_graph.h"
#include "train/loss_weights.h"
#include "train/metric_sums.h"

namespace hg {

/// `json` with the members of `Metrics`, in src/base/types/results.ts, and with any detailsOf() each output.
Json withMetrics(Json json, const MetricSums& sums, const ModelGraph& network, std::span<const Json> details = {});

/// Fails with `tooLarge` if the predictions for `rows` examples, or their confusion matrix, would not fit.
Result<> checkDetailsFit(const Loss& loss, int rows);

/// What `DetailedMetrics` adds for the output at `index`, given its predictions for all the examples.
Json detailsOf(const ModelOutput& output, int index, const Examples& examples, const LossWeights& weights,
               std::span<const float> predictions);

}  // namespace hg
