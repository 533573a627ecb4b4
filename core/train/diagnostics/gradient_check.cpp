#include "train/diagnostics/gradient_check.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/random.h"
#include "train/diagnostics/distribution.h"
#include "train/diagnostics/probe.h"

namespace hg::doctor {
namespace {

/// Long steps cross kinks and curves, and short ones drown in rounding. One of these is usually clear of both.
constexpr std::array kSteps{1e-1, 1e-2, 1e-3, 1e-4};
/// The relative error of a loss that is summed in float32.
constexpr double kRounding = 1e-6;

/// A unit vector that is half the gradient's direction, which gives the largest change to measure, and half a random
/// one, which finds gradients that the gradient lacks.
std::vector<double> directionFor(const std::vector<float>& gradient, uint64_t seed, size_t position) {
  Random random(seed, RandomUse::doctor, position + 1);
  const double norm = Distribution::of(gradient).norm;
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

/// Measures the loss with one weight moved. The first task writes all the others too.
DeviceTask moved(const Context& context, DeviceTask task, size_t position, const std::vector<float>& gradient,
                 double step, bool isFirst) {
  task.isLive = false;
  task.writes = [&context, &gradient, tables = task.writes, position, step, isFirst] {
    Tensors writes = tables();
    for (size_t i = 0; isFirst && i < context.weights.size(); ++i)
      writes[context.network.weights[i].name] = context.weights[i];
    std::vector<float>& values = writes[context.network.weights[position].name] = context.weights[position];
    const std::vector<double> direction = directionFor(gradient, context.seed, position);
    for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(values[i] + (step * direction[i]));
    return writes;
  };
  return task;
}

/// `readings` has the loss a step up and a step down for each of kSteps, and then the loss with no step.
Json compare(double analytic, std::span<const Tensors> readings, double tolerance) {
  const auto lossAt = [&](size_t i) -> double { return readings[i].at(kTotalLoss)[0]; };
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
  return Json::object(
      {{"verdict", error <= tolerance ? "ok" : doubt}, {"analytic", analytic}, {"numeric", numeric}, {"error", error}});
}

}  // namespace

void GradientCheckOptions::declare(Fields& f) {
  f.title("GradientCheckOptions", "Options of `checkGradients`.");
  f.add("examples", examples).range(1, kMaxRows).help("The most examples in the batch.");
  f.add("tolerance", tolerance).range(Range::positive()).help("The relative error that still counts as agreement.");
}

Result<Json> checkGradients(const Context& context, DeviceQueue& queue, const GradientCheckOptions& options) {
  const std::vector<int> sample = sampleOf(context, options.examples);
  const Tensors& reading = HG_TRY(queue.run({probe(context, sample, Depth::gradients)}))[0];
  const DeviceTask measure = probe(context, sample, Depth::loss);
  const std::vector<Weight>& weights = context.network.weights;
  std::vector<DeviceTask> tasks;
  for (size_t i = 0; i < weights.size(); ++i) {
    if (!weights[i].trainable) continue;
    const std::vector<float>& gradient = reading.at(kGradientPrefix + weights[i].name);
    for (const double step : kSteps) {
      for (const double sign : {1, -1})
        tasks.push_back(moved(context, measure, i, gradient, sign * step, tasks.empty()));
    }
    // This one also puts the weight back.
    tasks.push_back(moved(context, measure, i, gradient, 0, false));
  }
  std::span<const Tensors> losses = HG_TRY(queue.run(std::move(tasks)));

  Json list = Json::array();
  bool isSound = true;
  for (size_t i = 0; i < weights.size(); ++i) {
    if (!weights[i].trainable) continue;
    const std::vector<float>& gradient = reading.at(kGradientPrefix + weights[i].name);
    const std::vector<double> direction = directionFor(gradient, context.seed, i);
    double analytic = 0;
    for (size_t k = 0; k < gradient.size(); ++k) analytic += gradient[k] * direction[k];
    Json check = compare(analytic, losses, options.tolerance);
    losses = losses.subspan((2 * kSteps.size()) + 1);
    check.set("name", weights[i].name);
    check.set("layer", weights[i].layer);
    isSound = isSound && check["verdict"].string() != "mismatch";
    list.push(std::move(check));
  }
  return Json::object({{"ok", isSound}, {"weights", list}});
}

}  // namespace hg::doctor
