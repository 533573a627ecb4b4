#include "data/series/networks.h"

#include <algorithm>
#include <vector>

#include "base/shape.h"

namespace hg::series {
namespace {

using Layers = std::vector<Json>;

constexpr int kBatchSize = 64;

Json plain(const char* type) { return Json::object({{"type", type}}); }
Json dropout(double rate) { return Json::object({{"type", "dropout"}, {"rate", rate}}); }
Json dense(int units) { return Json::object({{"type", "dense"}, {"units", units}}); }

Json with(Json layer, std::initializer_list<std::pair<std::string_view, Json>> options) {
  for (const auto& [name, value] : options) layer.set(name, value);
  return layer;
}

Json relu(Json layer) { return with(std::move(layer), {{"activation", "relu"}}); }

Json convolution(int filters) {
  return relu(Json::object({{"type", "conv1d"}, {"filters", filters}, {"kernel", 5}, {"padding", "same"}}));
}

}  // namespace

Json forecaster(int window, int channels, int horizon) {
  const Json output = with(dense(horizon), {{"initializer", "zeros"}});
  const Layers correction{relu(dense(64)), dropout(0.1), output};
  const Layers shortcut{with(output, {{"name", kLinearLayer}, {"trainable", false}})};
  const Layers layers{plain("flatten"), with(plain("residual"), {{"layers", correction}, {"shortcut", shortcut}})};
  return Json::object({{"input", std::vector{window, channels}}, {"layers", layers}, {"loss", "mse"}});
}

Json classifier(int window, int channels, int classes) {
  const std::vector<Layers> branches{{plain("globalAvgPool")}, {plain("flatten"), dropout(0.3), relu(dense(32))}};
  const Layers layers{convolution(16), with(convolution(32), {{"stride", 2}}),
                      with(plain("parallel"), {{"branches", branches}}), dense(classes)};
  return Json::object({{"input", std::vector{window, channels}}, {"layers", layers}, {"loss", "crossEntropy"}});
}

Json fitOptions(int windows, bool isClassifier) {
  // Patience is counted in steps, since an epoch may have five of them or three hundred.
  const int patience = std::clamp(ceilDiv(300, ceilDiv(windows, kBatchSize)), 4, 30);
  return Json::object({
      {"optimizer", with(plain("adamw"), {{"learningRate", isClassifier ? 3e-3 : 1e-3}})},
      {"batchSize", kBatchSize},
      {"epochs", 10 * patience},
      {"schedule", with(plain("plateau"), {{"factor", 0.3}, {"patience", ceilDiv(patience, 2)}, {"minDelta", 1e-4}})},
      {"earlyStopping", Json::object({{"patience", patience}, {"minDelta", 1e-4}})},
  });
}

Json shortFitOptions() {
  return Json::object(
      {{"optimizer", with(plain("adamw"), {{"learningRate", 1e-4}})}, {"batchSize", kBatchSize}, {"epochs", 1}});
}

}  // namespace hg::series
