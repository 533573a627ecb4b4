#include "train/diagnostics/rates.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/options.h"
#include "train/diagnostics/spread.h"
#include "train/model.h"

namespace hg::doctor {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr int kTrialSteps = 60;
/// The steps of one order: few, so that the host can stop in between.
constexpr int kOrderSteps = 10;
constexpr int kMostSteps = 1000;
constexpr int64_t kMostBatchValues = int64_t{1} << 28;

int batchOf(const Case& it) { return std::min(it.config.batchSize, sizeOf(it.rows)); }

/// The case's weights, and an optimiser that starts afresh.
void addFirstState(Tensors& writes, const Case& it) {
  for (size_t i = 0; i < it.weights.size(); ++i) writes[it.network.weights[i].name] = it.weights[i];
  for (const Source& slot : slotSources(it.network, it.optimizer)) writes[slot.name].resize(elementCount(slot.shape));
}

/// The tables for some steps from `first` on, which go round the rows in full batches.
Tensors tablesFor(const Case& it, const Step& step, int first, std::span<const double> rates) {
  std::vector<int> order(rates.size() * step.batch);
  for (size_t i = 0; i < order.size(); ++i) order[i] = it.rows[((int64_t{first} * step.batch) + i) % it.rows.size()];
  Run run = it.plan(step, std::move(order));
  for (int i = 0; i < sizeOf(rates); ++i) {
    Coefficients<double> coefficients = it.optimizer.coefficients(rates[i], first + i + 1);
    for (const double* coefficient : coefficients.all()) run.scalars.push_back(static_cast<float>(*coefficient));
    run.scalars.push_back(static_cast<float>(it.config.clipNorm));
  }
  run.scalars.resize(static_cast<size_t>(step.maxSteps()) * kScalarColumns);
  run.keys = it.keys(step, first);
  const auto tables = run.takeTables();
  return {tables.begin(), tables.end()};
}

/// The loss of each step of a run from the case's weights, which takes one step at each rate.
Result<std::vector<double>> train(const Case& it, Lab& lab, const std::vector<double>& rates) {
  Step step = it.step(StepKind::train, batchOf(it));
  step.optimizer = it.optimizer;
  step.clips = it.config.clipNorm > 0;
  const int most = std::min(kOrderSteps, step.maxSteps());
  std::vector<Order> orders;
  for (int first = 0; first < sizeOf(rates); first += most) {
    const std::vector<double> part(rates.begin() + first, rates.begin() + std::min(first + most, sizeOf(rates)));
    const auto writes = [&it, step, first, part] {
      Tensors tensors = tablesFor(it, step, first, part);
      if (first == 0) addFirstState(tensors, it);
      return tensors;
    };
    orders.push_back({.program = cat("trial, ", step.key(it.network)),
                      .build = [&it, step](Graph& graph) { buildStep(graph, it.network, step); },
                      .writes = writes,
                      .reads = {kLog},
                      .steps = sizeOf(part)});
  }
  const std::span<const Tensors> readings = HG_TRY(lab.run(std::move(orders)));
  std::vector<double> losses;
  for (size_t i = 0; i < rates.size(); ++i) {
    const double loss =
        stepLoss(it.network, std::span(readings[i / most].at(kLog)).subspan((i % most) * step.logColumns()));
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

Result<std::vector<double>> readSearch(Case& it, const Json& json) {
  Options options(json, "findLearningRate options", "invalidOption");
  if (options.has("optimizer")) it.optimizer = HG_TRY(parseOptimizer(options.raw("optimizer")));
  it.config.batchSize = options.integer("batchSize", 1, std::numeric_limits<int>::max(), it.config.batchSize);
  it.config.clipNorm = options.number("clipNorm", Range::positive(), it.config.clipNorm);
  const double from = options.number("from", Range::positive(), 1e-6);
  const double to = options.number("to", Range::positive(), 10);
  const int steps = options.integer("steps", 10, kMostSteps, 100);
  HG_TRY(options.finish());
  if (from >= to) return options.refuse("from is ", from, " and to is ", to, "; make from the smaller");
  if (!std::ranges::any_of(it.network.weights, &Weight::trainable)) {
    return options.refuse("no layer has weights that train; add one, or call setTrainable first");
  }
  if (batchOf(it) * it.network.widest > kMostBatchValues) {
    return fail("tooLarge", options.place(), ": a batch of ", batchOf(it), " does not fit; use a batchSize of at most ",
                kMostBatchValues / it.network.widest);
  }
  std::vector<double> rates;
  for (int i = 0; i < steps; ++i) rates.push_back(from * std::pow(to / from, static_cast<double>(i) / (steps - 1)));
  return rates;
}

}  // namespace

Result<std::vector<double>> tryRates(const Case& it, Lab& lab, const std::vector<double>& rates) {
  std::vector<double> results;
  for (const double rate : rates) {
    const std::vector<double> losses = HG_TRY(train(it, lab, std::vector<double>(kTrialSteps, rate)));
    results.push_back(meanOf(std::span(losses).last(kTrialSteps / 2)));
  }
  return results;
}

Result<bool> approachDivergence(const Case& it, Lab& lab) {
  std::vector<double> rates(kTrialSteps, it.optimizer.learningRate);
  const std::vector<double> losses = HG_TRY(train(it, lab, rates));
  const double limit = 1e4 * std::max(std::abs(losses[0]), 1.0);
  rates.resize(std::ranges::find_if(losses, [&](double loss) { return loss >= limit; }) - losses.begin());
  HG_TRY(train(it, lab, rates));
  return !rates.empty();
}

Result<Json> findLearningRate(Case& it, Lab& lab, const Json& json) {
  std::vector<double> rates = HG_TRY(readSearch(it, json));
  std::vector<double> losses = HG_TRY(train(it, lab, rates));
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
