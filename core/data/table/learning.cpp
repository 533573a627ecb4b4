#include "data/table/learning.h"

#include <algorithm>
#include <bit>

#include "base/shape.h"

namespace hg::table {
namespace {

Json dense(int units, double penalty) { return Json::object({{"type", "dense"}, {"units", units}, {"l2", penalty}}); }

/// The sum of a linear model and some hidden layers.
Json network(int width, int classes, const std::vector<int>& hidden, double penalty, double linearPenalty) {
  const int outputs = std::max(classes, 1);
  std::vector<Json> layers;
  for (const int units : hidden) layers.emplace_back(dense(units, penalty)).set("activation", "relu");
  layers.push_back(dense(outputs, penalty));
  Json linear = dense(outputs, linearPenalty);
  linear.set("initializer", "zeros");
  const Json block =
      Json::object({{"type", "residual"}, {"layers", layers}, {"shortcut", std::vector<Json>(1, linear)}});
  return Json::object({{"input", Shape{width}},
                       {"layers", std::vector<Json>(1, block)},
                       {"loss", classes > 0 ? "crossEntropy" : "mse"}});
}

}  // namespace

double validationShare(int rows) { return rows < 2000 ? 0 : std::min(0.1, 20'000.0 / rows); }

DefaultNetwork declaredNetwork(const NetworkSizes& sizes) {
  return {network(sizes.width, sizes.classes, {32}, 1e-4, 1e-4)};
}

DefaultTraining defaultTraining(const TrainingSizes& sizes) {
  const auto& [ends, rows, hasValidation, linearError, isByTime] = sizes;
  const auto [width, classes] = ends;
  // The penalties are priors on the weights, so they count for less with each row. Under squared error a prior is
  // weighed against the noise, of which the linear model's error on new rows is a safe guess.
  const double freedom = std::max(1 - (static_cast<double>(width) / rows), 0.1);
  const double noise = std::clamp(linearError / (freedom * freedom), 0.02, 1.0);
  const double penalty = (classes > 0 ? 2 : 16 * noise) / rows;
  // Only the linear part carries a trend on, so there it must be the cheaper one, however little the noise is.
  const double linearPenalty = (isByTime && classes == 0 ? noise : 1.0) / rows;
  const Json spec = network(width, classes, std::vector<int>(2, rows < 10'000 ? 64 : 128), penalty, linearPenalty);

  const int batchSize = std::min(rows, std::clamp(static_cast<int>(std::bit_floor(rows / 64U)), 32, 256));
  const int steps = ceilDiv(rows, batchSize);
  const double rate = rows < 2000 ? 0.01 : 0.003;
  Json fit =
      Json::object({{"optimizer", Json::object({{"type", "adam"}, {"learningRate", rate}})}, {"batchSize", batchSize}});
  if (hasValidation) {
    const int patience = std::clamp(ceilDiv(300, steps), 1, 20);
    fit.set("epochs", std::clamp(ceilDiv(50'000, steps), 20, 200));
    fit.set("schedule", Json::object({{"type", "plateau"}, {"factor", 0.3}, {"patience", patience}}));
    fit.set("earlyStopping", Json::object({{"patience", 3 * patience}, {"minDelta", 1e-4}}));
  } else {
    fit.set("epochs", std::clamp(ceilDiv(1000, steps), steps > 1000 ? 10 : 40, 300));
    fit.set("schedule", Json::object({{"type", "cosine"}}));
  }
  return {{spec}, fit};
}

}  // namespace hg::table
