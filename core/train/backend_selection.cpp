#include "train/backend_selection.h"

#include <algorithm>

namespace hg {
namespace {

/// A first step runs on cold caches and unoptimised code, so a pace counts only after this much training.
constexpr double kWarmMilliseconds = 100;
/// Opening a GPU and compiling for it take about a second, so a benchmark with less would only be cut short.
constexpr double kLeastBudget = 1000;
constexpr double kMostBudget = 10000;
/// Of the time that the rest of the fit would take where it is.
constexpr double kBudgetShare = 0.2;
constexpr double kMargin = 1.2;

/// The milliseconds that the quickest GPU takes to give anything back.
constexpr double kLeastRoundTrip = 0.5;
/// Beyond these, a copy of the model is not worth its memory.
constexpr double kSmallPredictionFlops = 1 << 25;
constexpr double kSmallPredictionRows = 8;
constexpr int64_t kCheaplyCopiedValues = 1 << 18;

}  // namespace

double benchmarkBudget(const Outlook& outlook) {
  const auto done = static_cast<double>(outlook.stepsDone);
  if (!outlook.isLastChance && (done < 2 || done * outlook.msPerStep < kWarmMilliseconds)) return 0;
  // A stream's epoch is taken to be half over.
  const double total = outlook.totalSteps > 0 ? static_cast<double>(outlook.totalSteps) : 2 * done * outlook.epochs;
  const double budget = kBudgetShare * (total - done) * outlook.msPerStep;
  return budget < kLeastBudget ? 0 : std::min(budget, kMostBudget);
}

bool displaces(double msPerStep, double bestMsPerStep) { return msPerStep * kMargin <= bestMsPerStep; }

bool predictsOnWasm(const ModelGraph& network, double rows, bool keepsChanging, const PredictionTimes& times) {
  int64_t flops = 0;
  int64_t values = 0;
  for (const LayerSummary& layer : network.layers) {
    flops += layer.flops;
    values += layer.parameters;
  }
  if (keepsChanging && values > kCheaplyCopiedValues) return false;
  if (rows > kSmallPredictionRows || rows * static_cast<double>(flops) > kSmallPredictionFlops) return false;
  // wasm goes first, and the GPU is timed only if wasm proves slower than any GPU could be.
  return times.wasm + (keepsChanging ? times.copy : 0) <= std::max(times.gpu, kLeastRoundTrip);
}

}  // namespace hg
