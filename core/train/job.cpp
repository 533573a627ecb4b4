#include "train/job.h"

#include <algorithm>

#include "compile/program.h"
#include "model/noise.h"
#include "train/correction.h"
#include "train/learn.h"

namespace hg {

Result<Job> Job::create(Task task, const Model& model, const Json& options, bool streamed) {
  Job job{{task, HG_TRY(parseSettings(task, options, model, streamed))}};
  if (streamed) job.progress_.stream.emplace();
  return job;
}

Result<> Job::locate(Role role, Result<> result) const {
  if (result || (role == Role::main && !settings().streamed)) return result;
  const std::string place =
      role == Role::main ? cat("chunk ", progress_.chunks + 1, " of epoch ", progress_.epochs + 1) : "validation";
  return fail(result.error().code(), place, ": ", result.error().message());
}

Result<> Job::stage(const Model& model) {
  if (loader.task == Task::learn) {
    loader.settings.config.batchSize = learnBatch(model.state, settings().learn, loader.examples(Role::main).rows);
  }
  HG_TRY(loader.stage(model));
  progress_.training.rows = 0;
  if (settings().streamed) progress_.chunks += 1;
  // One epoch is enough to know a stream by.
  if (progress_.stream && progress_.epochs == 0) progress_.stream = {progress_.chunks, chunkFingerprint_};
  beginMonitoring(model);
  const Next ifEmpty = settings().streamed ? Next::data : Next::done;
  progress_.next = loader.rows().empty() ? ifEmpty : Next::run;
  return {};
}

void Job::beginMonitoring(const Model& model) {
  const ExpectedLoss expected = loader.targets().expectedLoss(model.network, settings().config.classWeights);
  progress_.monitor.begin(expected, totalSteps(), model.state.step == 0);
}

void Job::adopt(Model& model) const {
  TrainState& state = model.state;
  if (!settings().optimizer) return;
  state.adopt(*settings().optimizer);
  state.learn = settings().learn;
  if (loader.task == Task::fit) {
    state.config = settings().config;
    state.onlineBatch = 0;
    model.layout = settings().layout;
  } else if (state.onlineBatch > 0) {
    state.onlineBatch = std::max(state.onlineBatch, std::min(loader.rowCount(Role::main), loader.step().batch));
  }
}

void Job::setLearningRate(double rate) {
  if (loader.settings.optimizer) loader.settings.optimizer->setLearningRate(rate);
}

int64_t Job::totalSteps() const { return settings().streamed ? 0 : settings().epochs * loader.stepsPerEpoch(); }

bool Job::isThrough() const {
  if (settings().privacy) return progress_.epochSteps >= loader.stepsPerEpoch();
  return progress_.training.rows == loader.rowCount(Role::main);
}

void Job::restore(const Model& model, const JobProgress& progress) {
  progress_ = progress;
  orderRows(model);
}

Result<> Job::resume(const Model& model, const JobProgress& progress) {
  restore(model, progress);
  if (!progress_.monitor.hasSteps()) beginMonitoring(model);
  if (next() != Next::run) return {};

  // A file does not say what comes next. A validation that had begun starts again.
  const bool hasRowsLeft = !isThrough();
  const char* misfit = nullptr;
  if (progress_.epochs >= settings().epochs) misfit = "epochs";
  if (progress_.bestEpoch > progress_.epochs) misfit = "bestEpoch";
  if (progress_.training.rows > loader.rowCount(Role::main)) misfit = "rows";
  if (!hasRowsLeft && !settings().streamed && !settings().validates) misfit = "rows";
  if (misfit != nullptr) {
    return fail("invalidFile", "the saved fit does not suit this data: its ", misfit,
                " is past the end; set resume to false");
  }
  if (!hasRowsLeft) progress_.next = settings().streamed ? Next::data : Next::validate;
  return {};
}

void Job::orderRows(const Model& model) {
  const uint64_t chunk = settings().streamed ? progress_.chunks - 1 : 0;
  loader.orderRows(model.state.seed, (chunk << 32U) + progress_.modelEpoch);
}

Run Job::plan(const Model& model, double msPerStep) {
  require(next() == Next::run || next() == Next::validate, "a job plans a run only when it asks for one");
  if (role() == Role::main && cursor().rows == 0) {
    if (progress_.epochSteps == 0) progress_.modelEpoch = model.state.epochs;
    orderRows(model);
  }
  Run run = loader.plan(model.network, role(), cursor().rows, msPerStep);
  plannedSteps_ = run.steps;
  if (loader.step(role()).isTraining()) planTraining(model, run);
  return run;
}

Run Job::planDryRun(const Model& model, double msPerStep) {
  const int position = std::exchange(cursor().rows, 0);
  Run run = plan(model, msPerStep);
  cursor().rows = position;
  return run;
}

int Job::planPrivately(const Model& model, double msPerStep, int64_t mostSteps, double noiseMultiplier, bool isDryRun) {
  const int64_t left = loader.stepsPerEpoch() - (isDryRun ? 0 : progress_.epochSteps);
  const int64_t most = std::min({mostSteps, left, int64_t{kMaxStepsPerRun}});
  require(most > 0, "a private step is paid for before it is planned");
  plannedSteps_ = stepsOfRun(msPerStep, static_cast<int>(most));
  if (progress_.epochSteps == 0) progress_.modelEpoch = model.state.epochs;
  loader.planPrivately(plannedSteps_, planScalars(model, plannedSteps_), noiseMultiplier);
  return plannedSteps_;
}

void Job::planTraining(const Model& model, Run& run) {
  if (model.network.isRandom) {
    const uint64_t first = (static_cast<uint64_t>(progress_.modelEpoch) << 32U) + progress_.epochSteps;
    for (int i = 0; i < run.steps; ++i) {
      for (const float key : randomKeys(model.state.seed, first + i)) run.keys.push_back(key);
    }
  }
  run.scalars = planScalars(model, run.steps);
}

double Job::rateAt(const Optimizer& optimizer, int64_t step) const {
  const int warmup = settings().warmupSteps;
  const auto& schedule = settings().schedule;
  double scale = progress_.schedule.scale;
  if (step < warmup) {
    scale = scale * static_cast<double>(step + 1) / warmup;
  } else if (schedule) {
    scale = schedule->scaleAt(progress_.schedule, step - warmup, totalSteps() - warmup);
  }
  return optimizer.learningRate * scale;
}

std::vector<float> Job::planScalars(const Model& model, int steps) {
  const auto& optimizer = settings().optimizer;
  const double clipNorm = settings().config.clipNorm;
  std::vector<float> scalars;
  for (int i = 0; optimizer && i < steps; ++i) {
    if (loader.step().corrects) {
      for (const float limit : correctionLimits(model.network, *optimizer, clipNorm)) scalars.push_back(limit);
      scalars.resize(static_cast<size_t>(i + 1) * kScalarColumns);
      continue;
    }
    plannedRate_ = rateAt(*optimizer, progress_.steps + i);
    Coefficients<double> coefficients = optimizer->coefficients(plannedRate_, model.state.step + i + 1);
    for (const double* coefficient : coefficients.all()) scalars.push_back(static_cast<float>(*coefficient));
    scalars.push_back(static_cast<float>(clipNorm));
  }
  return scalars;
}

Report Job::finish(Model& model, const RunResults& results) {
  Report report;
  const MetricSums sums = loader.finish(role(), results, cursor());
  if (role() == Role::validation) {
    if (cursor().rows == loader.rowCount(Role::validation)) endEpoch(report);
    return report;
  }

  if (settings().optimizer) {
    if (!loader.step().corrects) model.state.step += plannedSteps_;
    if (progress_.epochSteps == 0) model.state.epochs += 1;
  }
  // Even with the doctor off, the losses say which weights are worth a snapshot.
  for (int i = 0; loader.task == Task::fit && !settings().privacy && i < plannedSteps_; ++i) {
    const auto row = results[0].subspan(static_cast<size_t>(i) * loader.step().logColumns());
    progress_.monitor.noteStep(progress_.steps + i + 1, stepLoss(model.network, row));
  }
  progress_.steps += plannedSteps_;
  progress_.epochSteps += plannedSteps_;
  report.run = {progress_.epochs + 1, progress_.steps, plannedRate_, sums};
  if (isThrough() && settings().streamed) progress_.next = Next::data;
  if (isThrough() && !settings().streamed) endTraining(report);
  return report;
}

Result<Report> Job::endStream() {
  if (progress_.epochSteps == 0) {
    const char* cure = progress_.epochs == 0 ? "yield at least one { x, y }"
                                             : "pass a function that makes a new stream for each epoch";
    return fail("invalidData", "fit: the stream gave no examples in epoch ", progress_.epochs + 1, "; ", cure);
  }
  Report report;
  endTraining(report);
  return report;
}

Report Job::cutShort() {
  Report report;
  progress_.isCutShort = true;
  progress_.next = Next::done;
  if (progress_.epochSteps > 0) endTraining(report);
  return report;
}

void Job::endTraining(Report& report) {
  progress_.next = Next::validate;
  if (!settings().validates) endEpoch(report);
}

void Job::endEpoch(Report& report) {
  EpochReport& epoch = report.epoch.emplace(++progress_.epochs, progress_.training.sums);
  if (settings().validates) epoch.validation = progress_.validation.sums;
  progress_.training = progress_.validation = {};
  progress_.epochSteps = 0;
  progress_.chunks = 0;

  const auto& stopping = settings().earlyStopping;
  if (settings().isWatched) {
    progress_.monitor.noteEpoch(epoch.epoch, epoch.sums, settings().isSampled);
    // Early stopping is the cure for what a validation loss can show.
    if (epoch.validation && !stopping) progress_.monitor.noteValidation(epoch.validation->loss());
  }

  const MetricSums& watched = epoch.validation ? *epoch.validation : epoch.sums;
  if (const auto& schedule = settings().schedule) schedule->endEpoch(progress_.schedule, epoch.epoch, watched);
  bool ends = progress_.isCutShort || epoch.epoch == settings().epochs;
  if (stopping) {
    const bool isBest = progress_.stopping.improves(stopping->patience, watched);
    if (isBest) progress_.bestEpoch = epoch.epoch;
    ends = ends || progress_.stopping.hasStalled(stopping->patience);
    epoch.keepWeights = stopping->restoreBest && isBest && !ends;
    epoch.restoreWeights = stopping->restoreBest && !isBest && ends && progress_.bestEpoch > 0;
  }
  const Next again = settings().streamed ? Next::data : Next::run;
  progress_.next = ends ? Next::done : again;
}

}  // namespace hg
