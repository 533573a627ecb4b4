// The tuner's decisions: whether timing repays its cost, which kernels to time, and which schedule won.
// The host does the timing, in src/engine/tuning/tuner.ts.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/schema.h"

namespace hg {

/// How often each schedule is timed. The rounds are interleaved, so that a slow spell strikes all schedules alike.
constexpr int kTuningRounds = 7;

/// What the host has seen of a program on its device, in milliseconds.
struct TuningCosts {
  /// The time in the compiler.
  double compile = 0;
  /// From the start of compiling to the end of the first step, since drivers put off some of their work until then.
  double setup = 0;
  double step = 0;
  /// How long one sample must last for the clock to measure it.
  double sample = 0;
  /// The training that lies ahead.
  double remaining = 0;

  void declare(Fields& f);
};

/// How much of a fit's first epoch has been seen.
struct TuningMoment {
  int runs = 0;
  /// The milliseconds of all runs but the first.
  double trained = 0;
  bool isLastChance = false;

  void declare(Fields& f);
};

struct TuningKernel {
  /// Of all its calls in a step.
  double flops = 0;
  double bytes = 0;
  int schedules = 1;
  /// Whether a choice for it is remembered.
  bool isTuned = false;

  void declare(Fields& f);
};

struct TuningPlan {
  /// The positions of the kernels to time.
  std::vector<int> kernels = {};
  /// The training that must lie ahead for the plan to be worth its cost.
  double neededMs = 0;
  /// When to give up, should it take much longer than expected.
  double limitMs = 0;
  int rounds = kTuningRounds;

  void declare(Fields& f);
};

/// Whether the pace is known by now, and enough training lies ahead for the cheapest plan.
bool shouldTune(const TuningCosts& costs, const TuningMoment& moment);

/// Nothing if tuning would be too slow, or could not be interrupted quickly. A plan with no kernels is the cost of
/// compiling once more, with remembered choices. With `atAnyCost` there is always a plan, and it needs no training.
std::optional<TuningPlan> planTuning(const TuningCosts& costs, std::span<const TuningKernel> kernels,
                                     bool atAnyCost = false);

/// `times[schedule][round]`. The first schedule stays unless another beats it clearly and steadily.
int chooseSchedule(const std::vector<std::vector<double>>& times);

}  // namespace hg
