// The commands that choose between schedules, and between back ends.
#include <array>

#include "abi/training/session.h"
#include "train/backend_selection.h"
#include "train/tuning/tuner.h"

namespace hg {
namespace {

struct TuneRequest {
  TuningCosts costs;
  TuningMoment moment;

  void declare(Fields& f) {
    costs.declare(f);
    moment.declare(f);
  }
};

bool shouldTuneNow(TrainingSession& session, const TuneRequest& request) {
  return session.tunes && (session.experimental.tuneNow || shouldTune(request.costs, request.moment));
}

struct PlanRequest {
  TuningCosts costs;
  std::vector<TuningKernel> kernels;

  void declare(Fields& f) {
    costs.declare(f);
    f.add("kernels", kernels);
  }
};

std::optional<TuningPlan> planTuningNow(TrainingSession& session, const PlanRequest& request) {
  return planTuning(request.costs, request.kernels, session.experimental.tuneNow);
}

struct BudgetRequest : Outlook {
  void declare(Fields& f) {
    f.add("msPerStep", msPerStep);
    f.add("steps", stepsDone);
    f.add("isLastChance", isLastChance);
  }
};

double budgetBenchmark(TrainingSession& session, const BudgetRequest& request) {
  const Job& job = session.job(Task::fit);
  return benchmarkBudget(
      {request.msPerStep, request.stepsDone, job.totalSteps(), job.settings().epochs, request.isLastChance});
}

struct Comparison {
  double msPerStep = 0;
  double best = 0;

  void declare(Fields& f) {
    f.add("msPerStep", msPerStep);
    f.add("best", best);
  }
};

bool compareSpeeds(const Comparison& request) { return displaces(request.msPerStep, request.best); }

struct PredictionRequest {
  double rows = 0;
  bool keepsChanging = false;
  PredictionTimes times;

  void declare(Fields& f) {
    // The caller's own shape has not been checked yet.
    f.add("rows", rows).nonFinite();
    f.add("keepsChanging", keepsChanging);
    f.add("gpu", times.gpu).byDefault(0);
    f.add("wasm", times.wasm).byDefault(0);
    f.add("copy", times.copy).byDefault(0);
  }
};

bool routePrediction(TrainingSession& session, const PredictionRequest& request) {
  return predictsOnWasm(session.model.network, request.rows, request.keepsChanging, request.times);
}

constexpr std::array kSpeedCommands{
    abi::command<shouldTuneNow>("shouldTune"),      abi::command<planTuningNow>("planTuning"),
    abi::command<chooseSchedule>("chooseSchedule"), abi::command<budgetBenchmark>("benchmarkBudget"),
    abi::command<compareSpeeds>("displaces"),       abi::command<routePrediction>("predictsOnWasm"),
};

}  // namespace

abi::Commands abi::speedCommands() { return kSpeedCommands; }

}  // namespace hg
