#include "train/diagnostics/gradient_check.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/options.h"
#include "base/random.h"
#include "train/diagnostics/probe.h"
#include "train/diagnostics/spread.h"
#include "train/metrics.h"

namespace hg::doctor {
namespace {

/// Long steps cross kinks and curves, and short ones drown in rounding. One of these is usually clear of both.
constexpr std::array kSteps{1e-1, 1e-2, 1e-3, 1e-4};
/// The relative error of a loss that is summed in float32.
constexpr double kRounding = 1e-6;

/// A unit vector that is half the gradient's direction, which gives the largest change to measure, and half a random
/// one, which finds slopes that the gradient lacks.
std::vector<double> directionFor(const std::vector<float>& gradient, uint64_t seed, size_t position) {
  Random random(seed, RandomUse::doctor, position + 1);
  const double norm = Spread::of(gradient).norm;
  // Just under unit length, so that the two cannot cancel.
  const double each = 0.9 / std::sqrt(static_cast<double>(gradient.size()));
  std::vector<double> direction;
  double squares = 0;
  for (const float slope : gradient) {
    direction.push_back((random.uniform() < 0.5 ? each : -each) +
                        (norm > 0 && std::isfinite(slope) ? slope / norm : 0));
    squares += direction.back() * direction.back();
  }
  for (double& part : direction) part /= std::sqrt(squares);
  return direction;
}

/// Measures the loss with one weight moved. The first order writes all the others too.
Order moved(const Case& it, Order order, size_t position, const std::vector<float>& gradient, double step,
            bool isFirst) {
  order.isLive = false;
  order.writes = [&it, &gradient, tables = order.writes, position, step, isFirst] {
    Tensors writes = tables();
    for (size_t i = 0; isFirst && i < it.weights.size(); ++i) writes[it.network.weights[i].name] = it.weights[i];
    std::vector<float>& values = writes[it.network.weights[position].name] = it.weights[position];
    const std::vector<double> direction = directionFor(gradient, it.seed, position);
    for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(values[i] + (step * direction[i]));
    return writes;
  };
  return order;
}

/// `readings` has the loss a step up and a step down for each of kSteps, and then the loss with no step.
Json compare(double analytic, std::span<const Tensors> readings, double tolerance) {
  const auto lossAt = [&](size_t i) -> double { return readings[i].at(kTotal)[0]; };
  const double centre = lossAt(2 * kSteps.size());
  double numeric = 0;
  double error = 0;
  bool isBlurred = false;

  for (size_t i = 0; i < kSteps.size(); ++i) {
    const double up = (lossAt(2 * i) - centre) / kSteps[i];
    const double down = (centre - lossAt((2 * i) + 1)) / kSteps[i];
    const double slope = (up + down) / 2;
    const double size = std::max(std::abs(analytic), std::abs(slope));
    // A short step counts only where the slope stands clear of its rounding.
    const double rounding = kRounding * std::max(std::abs(centre), 0.1) / kSteps[i];
    if (i > 0 && rounding > tolerance * std::max(std::abs(analytic), std::abs(numeric))) break;
    const double each = size == 0 ? 0 : std::abs(analytic - slope) / size;
    if (i == 0 || each < error || std::isnan(error)) {
      numeric = slope;
      error = each;
    }
    // At a kink, any slope between those of its two sides is right.
    isBlurred = analytic >= std::min(up, down) - rounding && analytic <= std::max(up, down) + rounding;
  }
  const char* doubt = isBlurred ? "inconclusive" : "mismatch";
  return Json::object({{"verdict", error <= tolerance ? "ok" : doubt},
                       {"analytic", figure(analytic)},
                       {"numeric", figure(numeric)},
                       {"error", figure(error)}});
}

}  // namespace

Result<Json> checkGradients(const Case& it, Lab& lab, const Json& json) {
  Options options(json, "checkGradients options", "invalidOption");
  const int examples = options.integer("examples", 1, kMaxRows, 16);
  const double tolerance = options.number("tolerance", Range::positive(), 0.02);
  HG_TRY(options.finish());

  const std::vector<int> sample = sampleOf(it, examples);
  const Tensors& reading = HG_TRY(lab.run({probe(it, sample, Depth::gradients)}))[0];
  const Order measure = probe(it, sample, Depth::loss);
  const std::vector<Weight>& weights = it.network.weights;
  std::vector<Order> orders;
  for (size_t i = 0; i < weights.size(); ++i) {
    if (!weights[i].trainable) continue;
    const std::vector<float>& gradient = reading.at(kGradientPrefix + weights[i].name);
    for (const double step : kSteps) {
      for (const double sign : {1, -1}) orders.push_back(moved(it, measure, i, gradient, sign * step, orders.empty()));
    }
    // This one also puts the weight back.
    orders.push_back(moved(it, measure, i, gradient, 0, false));
  }
  std::span<const Tensors> losses = HG_TRY(lab.run(std::move(orders)));

  Json list = Json::array();
  bool isSound = true;
  for (size_t i = 0; i < weights.size(); ++i) {
    if (!weights[i].trainable) continue;
    const std::vector<float>& gradient = reading.at(kGradientPrefix + weights[i].name);
    const std::vector<double> direction = directionFor(gradient, it.seed, i);
    double analytic = 0;
    for (size_t k = 0; k < gradient.size(); ++k) analytic += gradient[k] * direction[k];
    Json check = compare(analytic, losses, tolerance);
    losses = losses.subspan((2 * kSteps.size()) + 1);
    check.set("name", weights[i].name);
    check.set("layer", weights[i].layer);
    isSound = isSound && check["verdict"].string() != "mismatch";
    list.push(std::move(check));
  }
  return Json::object({{"ok", isSound}, {"weights", list}});
}

}  // namespace hg::doctor
