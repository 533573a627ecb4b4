#include "train/diagnostics/rates.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "train/diagnostics/distribution.h"
#include "train/model.h"

namespace hg::doctor {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr int kTrialSteps = 60;
/// The steps of one task: few, so that the host can stop in between.
constexpr int kTaskSteps = 10;
constexpr int kMostSteps = 1000;
constexpr int64_t kMostBatchValues = int64_t{1} << 28;

int batchOf(const Context& context) { return std::min(context.config.batchSize, sizeOf(context.rows)); }

/// The context's weights, and an optimiser that starts afresh.
void addFirstState(Tensors& writes, const Context& context) {
  for (size_t i = 0; i < context.weights.size(); ++i) writes[context.network.weights[i].name] = context.weights[i];
  for (const Source& slot : slotSources(context.network, context.optimizer))
    writes[slot.name].resize(elementCount(slot.shape));
}

/// The tables for some steps from `first` on, which go round the rows in full batches.
Tensors tablesFor(const Context& context, const Step& step, int first, std::span<const double> rates) {
  const std::vector<int>& rows = context.rows;
  std::vector<int> order(rates.size() * step.batch);
  for (size_t i = 0; i < order.size(); ++i) order[i] = rows[((int64_t{first} * step.batch) + i) % rows.size()];
  Run run = context.plan(step, std::move(order), first);
  for (int i = 0; i < sizeOf(rates); ++i) {
    Coefficients<double> coefficients = context.optimizer.coefficients(rates[i], first + i + 1);
    for (const double* coefficient : coefficients.all()) run.scalars.push_back(static_cast<float>(*coefficient));
    run.scalars.push_back(static_cast<float>(context.config.clipNorm));
  }
  run.scalars.resize(static_cast<size_t>(step.maxSteps()) * kScalarColumns);
  return tablesOf(std::move(run));
}

/// The loss of each step of a run from the context's weights, which takes one step at each rate.
Result<std::vector<double>> train(const Context& context, DeviceQueue& queue, const std::vector<double>& rates) {
  Step step = context.step(StepKind::train, batchOf(context));
  step.optimizer = context.optimizer;
  step.clips = context.config.clipNorm > 0;
  const int most = std::min(kTaskSteps, step.maxSteps());
  std::vector<DeviceTask> tasks;
  for (int first = 0; first < sizeOf(rates); first += most) {
    const std::vector<double> part(rates.begin() + first, rates.begin() + std::min(first + most, sizeOf(rates)));
    const auto writes = [&context, step, first, part] {
      Tensors tensors = tablesFor(context, step, first, part);
      if (first == 0) addFirstState(tensors, context);
      return tensors;
    };
    tasks.push_back({.program = cat("rates, ", step.key(context.network)),
                     .build = [&context, step](Graph& graph) { buildStep(graph, context.network, step); },
                     .writes = writes,
                     .reads = {kLog},
                     .steps = sizeOf(part)});
  }
  const std::span<const Tensors> readings = HG_TRY(queue.run(std::move(tasks)));
  const std::vector<LossWeights> parts = context.lossWeights();
  std::vector<double> losses;
  for (size_t i = 0; i < rates.size(); ++i) {
    const float* entry = &readings[i / most].at(kLog)[(i % most) * step.logColumns()];
    double loss = 0;
    for (size_t part = 0; part < parts.size(); ++part) loss += parts[part].factor() * entry[part * kLogColumns];
    losses.push_back(std::isfinite(loss) ? loss : kInfinity);
  }
  return losses;
}

double meanOf(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Means over a window around each value. Unlike a running mean, they do not lag.
std::vector<double> smoothed(std::span<const double> values) {
  const int reach = std::max(sizeOf(values) / 25, 1);
  std::vector<double> means;
  for (int i = 0; i < sizeOf(values); ++i) {
    const int first = std::max(i - reach, 0);
    means.push_back(meanOf(values.subspan(first, std::min(i + reach + 1, sizeOf(values)) - first)));
  }
  return means;
}

/// The rate of each step. The options' optimiser and batch take the place of the context's.
Result<std::vector<double>> prepareSearch(Context& context, const LearningRateOptions& options) {
  const Place place{"findLearningRate options", "invalidOption"};
  const auto& [optimizer, batchSize, clipNorm, from, to, steps] = options;
  if (optimizer) context.optimizer = *optimizer;
  context.config.batchSize = batchSize.value_or(context.config.batchSize);
  context.config.clipNorm = clipNorm.value_or(context.config.clipNorm);
  if (from >= to) return place.refuse("from is ", from, " and to is ", to, "; make from the smaller");
  if (!std::ranges::any_of(context.network.weights, &Weight::trainable)) {
    return place.refuse("no layer has weights that train; add one, or call setTrainable first");
  }
  if (batchOf(context) * context.network.widest > kMostBatchValues) {
    return fail("tooLarge", place.text, ": a batch of ", batchOf(context), " does not fit; use a batchSize of at most ",
                kMostBatchValues / context.network.widest);
  }
  std::vector<double> rates;
  for (int i = 0; i < steps; ++i) rates.push_back(from * std::pow(to / from, static_cast<double>(i) / (steps - 1)));
  return rates;
}

}  // namespace

void LearningRateOptions::declare(Fields& f) {
  f.title("LearningRateOptions", "Options of `findLearningRate`.");
  f.add("optimizer", optimizer).help("Its own rate is ignored. Default: that of the last `fit`.");
  f.add("batchSize", batchSize).range(1).help("The examples in a step. Default: that of the last `fit`.");
  f.add("clipNorm", clipNorm).range(Range::positive()).help("As in `fit`. Default: that of the last `fit`.");
  f.add("from", from).range(Range::positive()).help("The first rate.");
  f.add("to", to).range(Range::positive()).help("The last rate.");
  f.add("steps", steps).range(10, kMostSteps).help("The steps to take, each at a higher rate.");
}

Result<std::vector<double>> tryRates(const Context& context, DeviceQueue& queue, const std::vector<double>& rates) {
  std::vector<double> results;
  for (const double rate : rates) {
    const std::vector<double> losses = HG_TRY(train(context, queue, std::vector<double>(kTrialSteps, rate)));
    results.push_back(meanOf(std::span(losses).last(kTrialSteps / 2)));
  }
  return results;
}

Result<bool> approachDivergence(const Context& context, DeviceQueue& queue) {
  std::vector<double> rates(kTrialSteps, context.optimizer.learningRate);
  const std::vector<double> losses = HG_TRY(train(context, queue, rates));
  const double limit = 1e4 * std::max(std::abs(losses[0]), 1.0);
  rates.resize(std::ranges::find_if(losses, [&](double loss) { return loss >= limit; }) - losses.begin());
  HG_TRY(train(context, queue, rates));
  return !rates.empty();
}

Result<Json> findLearningRate(Context& context, DeviceQueue& queue, const LearningRateOptions& options) {
  std::vector<double> rates = HG_TRY(prepareSearch(context, options));
  std::vector<double> losses = HG_TRY(train(context, queue, rates));
  // The curve ends where the loss has clearly blown up.
  const double start = meanOf(std::span(losses).first(losses.size() / 10));
  const auto end =
      std::ranges::find_if(losses, [&](double loss) { return !(loss < kInfinity) || loss > 20 * std::abs(start); });
  losses = smoothed({losses.begin(), end});
  rates.resize(losses.size());

  Json search = Json::object({{"rates", rates}, {"losses", losses}});
  const auto lowest = std::ranges::min_element(losses);
  if (lowest != losses.end() && start - *lowest > 0.1 * std::abs(start)) {
    // At the lowest point the rate is about to do harm.
    search.set("suggestion", rounded(rates[lowest - losses.begin()] / 10, 1));
  }
  return search;
}

}  // namespace hg::doctor
