#include "train/tuning/tuner.h"

#include <algorithm>

#include "base/shape.h"

namespace hg {
namespace {

/// Tuning may cost this share of the training that is left, but no more than kMaxCostMs: a fit may be cut short.
constexpr double kCostShare = 0.05;
constexpr double kMaxCostMs = 5000;
/// The longest piece of work that an abort may have to wait for.
constexpr double kMaxPieceMs = 250;
/// A kernel matters if it has this share of the step's arithmetic or of its traffic.
constexpr double kKernelShare = 0.03;
/// A schedule wins a round if it takes at most this share of the first schedule's time.
constexpr double kMargin = 0.95;
/// The first runs are slower than the rest, so the pace is not judged on less training than this.
constexpr double kWarmMs = 200;
constexpr double kForcedLimitMs = 600'000;

}  // namespace

bool shouldTune(const TuningCosts& costs, const TuningMoment& moment) {
  if (moment.runs < 2 || (moment.trained < kWarmMs && !moment.isLastChance)) return false;
  const std::optional<TuningPlan> plan = planTuning(costs, {});
  return plan && plan->neededMs <= costs.remaining;
}

std::optional<TuningPlan> planTuning(const TuningCosts& costs, std::span<const TuningKernel> kernels, bool atAnyCost) {
  double flops = 0;
  double bytes = 0;
  int heavy = 0;
  for (const TuningKernel& kernel : kernels) {
    flops += kernel.flops;
    bytes += kernel.bytes;
  }
  TuningPlan plan;
  int schedules = 1;
  for (int i = 0; i < sizeOf(kernels); ++i) {
    const TuningKernel& kernel = kernels[i];
    if (kernel.flops <= kKernelShare * flops && kernel.bytes <= kKernelShare * bytes) continue;
    heavy++;
    if (kernel.isTuned || kernel.schedules < 2) continue;
    plan.kernels.push_back(i);
    schedules = std::max(schedules, kernel.schedules);
  }
  if (atAnyCost) {
    plan.limitMs = kForcedLimitMs;
    return plan;
  }
  // A driver may block while it compiles one kernel, and the heavy ones take nearly all of that time.
  const double driverPiece = heavy > 0 ? (costs.setup - costs.compile) / heavy : 0;
  // A sweep is one step, in which each timed kernel is repeated for a sample. The first sweep only warms up.
  const double sweep = costs.step + (2 * costs.sample * sizeOf(plan.kernels));
  const double sweeps = plan.kernels.empty() ? 0 : (kTuningRounds + 1) * schedules;
  // Every schedule but the first is compiled, and then the mix of the winners.
  const double cost = (schedules * costs.setup) + (sweeps * sweep);
  if (std::max({costs.compile, costs.step, 4 * costs.sample, driverPiece}) > kMaxPieceMs || cost > kMaxCostMs) {
    return std::nullopt;
  }
  plan.neededMs = cost / kCostShare;
  plan.limitMs = 3 * cost;
  return plan;
}

int chooseSchedule(const std::vector<std::vector<double>>& times) {
  const std::vector<double>& first = times[0];
  if (sizeOf(first) < kTuningRounds) return 0;
  int winner = 0;
  // Noise only adds time, so a schedule's best round is the truest.
  double toBeat = kMargin * std::ranges::min(first);
  for (int schedule = 1; schedule < sizeOf(times); ++schedule) {
    const std::vector<double>& own = times[schedule];
    int losses = 0;
    for (size_t round = 0; round < first.size(); ++round) losses += own[round] < kMargin * first[round] ? 0 : 1;
    const double best = std::ranges::min(own);
    if (losses > 1 || best >= toBeat) continue;
    winner = schedule;
    toBeat = best;
  }
  return winner;
}

void TuningCosts::declare(Fields& f) {
  f.add("compileMs", compile);
  f.add("setupMs", setup);
  f.add("stepMs", step);
  f.add("sampleMs", sample).byDefault(0);
  f.add("remainingMs", remaining);
}

void TuningMoment::declare(Fields& f) {
  f.add("runs", runs);
  f.add("trainedMs", trained);
  f.add("isLastChance", isLastChance);
}

void TuningKernel::declare(Fields& f) {
  f.requireAll();
  f.add("flops", flops);
  f.add("bytes", bytes);
  f.add("schedules", schedules);
  f.add("isTuned", isTuned);
}

void TuningPlan::declare(Fields& f) {
  f.title("TuningPlan");
  f.add("kernels", kernels);
  f.add("neededMs", neededMs);
  f.add("limitMs", limitMs);
  f.add("rounds", rounds);
}

}  // namespace hg
