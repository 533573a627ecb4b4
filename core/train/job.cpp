#include "train/job.h"

#include <algorithm>
#include <utility>

#include "compile/program.h"
#include "model/noise.h"
#include "train/correction.h"

namespace hg {

Result<Job> Job::create(Task task, const Model& model, const Json& options, bool streamed) {
  return Job{{task, HG_TRY(parseSettings(task, options, model, streamed))}};
}

Result<> Job::locate(Role role, Result<> result) const {
  if (result || (role == Role::main && !settings().streamed)) return result;
  const std::string place =
      role == Role::main ? cat("chunk ", chunks_ + 1, " of epoch ", epochsDone_ + 1) : "validation";
  return fail(result.error().code, place, ": ", result.error().message);
}

Result<> Job::stage(const Model& model) {
  HG_TRY(loader.stage(model));
  cursor(Role::main).rows = 0;
  chunks_ += 1;
  const ExpectedLoss expected = loader.targets().expectedLoss(model.network, settings().config.classWeights);
  monitor_.begin(expected, totalSteps(), model.state.step == 0);
  const Next ifEmpty = settings().streamed ? Next::data : Next::done;
  next_ = loader.rows().empty() ? ifEmpty : Next::run;
  return {};
}

void Job::adopt(Model& model) const {
  if (loader.settings.optimizer) model.state.adopt(*loader.settings.optimizer);
  if (loader.task == Task::fit) {
    model.state.config = loader.settings.config;
    model.pages = loader.settings.pages;
    model.state.onlineBatch = 0;
  }
  if (loader.task == Task::learn && model.state.onlineBatch > 0) {
    model.state.onlineBatch = std::max(model.state.onlineBatch, std::min(sizeOf(loader.rows()), loader.step().batch));
  }
}

void Job::setLearningRate(double rate) {
  if (loader.settings.optimizer) loader.settings.optimizer->setLearningRate(rate);
}

int64_t Job::totalSteps() const {
  return loader.settings.streamed ? 0 : loader.settings.epochs * loader.stepsPerEpoch();
}

Position Job::position() const {
  return {.next = next_,
          .epochsDone = epochsDone_,
          .bestEpoch = bestEpoch_,
          .stepsDone = stepsDone_,
          .epochSteps = epochSteps_,
          .chunks = chunks_,
          .modelEpoch = modelEpoch_,
          .cursors = cursors_,
          .schedule = loader.settings.schedule,
          .earlyStopping = loader.settings.earlyStopping,
          .monitor = monitor_,
          .isCutShort = isCutShort_};
}

void Job::seek(const Model& model, const Position& position) {
  next_ = position.next;
  isCutShort_ = position.isCutShort;
  epochsDone_ = position.epochsDone;
  bestEpoch_ = position.bestEpoch;
  stepsDone_ = position.stepsDone;
  epochSteps_ = position.epochSteps;
  chunks_ = position.chunks;
  modelEpoch_ = position.modelEpoch;
  cursors_ = position.cursors;
  loader.settings.schedule = position.schedule;
  loader.settings.earlyStopping = position.earlyStopping;
  monitor_ = position.monitor;
  loader.settings.optimizer = model.state.optimizer;
  orderRows(model);
}

void Job::orderRows(const Model& model) {
  const uint64_t chunk = loader.settings.streamed ? chunks_ - 1 : 0;
  loader.orderRows(model.state.seed, (chunk << 32U) + modelEpoch_);
}

Run Job::plan(const Model& model, double msPerStep) {
  require(next_ == Next::run || next_ == Next::validate, "a job plans a run only when it asks for one");
  const int position = cursor(role()).rows;
  if (role() == Role::main && position == 0) {
    if (epochSteps_ == 0) modelEpoch_ = model.state.epochs;
    orderRows(model);
  }
  Run run = loader.plan(role(), position, msPerStep);
  plannedSteps_ = run.steps;
  if (loader.step(role()).isTraining()) planTraining(model, run);
  return run;
}

Run Job::planDryRun(const Model& model, double msPerStep) {
  const int position = std::exchange(cursor(role()).rows, 0);
  Run run = plan(model, msPerStep);
  cursor(role()).rows = position;
  return run;
}

void Job::planTraining(const Model& model, Run& run) {
  const auto capacity = static_cast<size_t>(loader.step().maxSteps());
  if (model.network.isRandom) {
    for (int i = 0; i < run.steps; ++i) {
      for (const float key : randomKeys(model.state.seed, (modelEpoch_ << 32U) + epochSteps_ + i))
        run.keys.push_back(key);
    }
    run.keys.resize(capacity * kRandomKeys);
  }
  if (!loader.settings.optimizer) return;
  run.scalars = planScalars(model, run.steps);
  run.scalars.resize(capacity * kScalarColumns);
}

std::vector<float> Job::planScalars(const Model& model, int steps) {
  std::vector<float> scalars;
  for (int i = 0; loader.settings.optimizer && i < steps; ++i) {
    if (loader.step().corrects) {
      for (const float limit :
           correctionLimits(model.network, *loader.settings.optimizer, loader.settings.config.clipNorm)) {
        scalars.push_back(limit);
      }
      scalars.resize(static_cast<size_t>(i + 1) * kScalarColumns);
      continue;
    }
    plannedRate_ =
        loader.settings.optimizer->learningRate * loader.settings.schedule.scaleAt(stepsDone_ + i, totalSteps());
    Coefficients<double> coefficients = loader.settings.optimizer->coefficients(plannedRate_, model.state.step + i + 1);
    for (const double* coefficient : coefficients.all()) scalars.push_back(static_cast<float>(*coefficient));
    scalars.push_back(static_cast<float>(loader.settings.config.clipNorm));
  }
  return scalars;
}

int Job::planPrivately(const Model& model, double msPerStep, int64_t mostSteps, double noiseMultiplier, bool isDryRun) {
  const int64_t most =
      std::min({mostSteps, loader.stepsPerEpoch() - (isDryRun ? 0 : epochSteps_), int64_t{kMaxStepsPerRun}});
  require(most > 0, "a private step is paid for before it is planned");
  plannedSteps_ = stepsOfRun(msPerStep, static_cast<int>(most));
  if (epochSteps_ == 0) modelEpoch_ = model.state.epochs;
  loader.planPrivately(plannedSteps_, planScalars(model, plannedSteps_), noiseMultiplier);
  return plannedSteps_;
}

Report Job::cutShort() {
  Report report;
  isCutShort_ = true;
  next_ = Next::done;
  if (epochSteps_ > 0) endTraining(report);
  return report;
}

Report Job::finish(Model& model, const RunResults& results) {
  Report report;
  const bool isPrivate = loader.step(role()).isPrivate();
  const MetricSums sums = loader.finish(model.network, role(), results, cursor(role()));
  const bool hasAllRows = cursor(role()).rows == loader.rowCount(role());
  if (role() == Role::validation) {
    if (hasAllRows) endEpoch(report);
    return report;
  }

  if (loader.settings.optimizer) {
    if (!loader.step().corrects) model.state.step += plannedSteps_;
    if (epochSteps_ == 0) model.state.epochs += 1;
  }
  // Even with the doctor off, the losses say which weights are worth a snapshot.
  for (int i = 0; loader.task == Task::fit && !isPrivate && i < plannedSteps_; ++i) {
    monitor_.noteStep(stepsDone_ + i + 1, results[0][i * kLogColumns]);
  }
  stepsDone_ += plannedSteps_;
  epochSteps_ += plannedSteps_;
  report.progress = {epochsDone_ + 1, stepsDone_, plannedRate_, sums};
  const bool isThrough = isPrivate ? epochSteps_ == loader.stepsPerEpoch() : hasAllRows;
  if (isThrough && loader.settings.streamed) next_ = Next::data;
  if (isThrough && !loader.settings.streamed) endTraining(report);
  return report;
}

Result<Report> Job::endStream() {
  if (epochSteps_ == 0) {
    const char* cure =
        epochsDone_ == 0 ? "yield at least one { x, y }" : "pass a function that makes a new stream for each epoch";
    return fail("invalidData", "fit: the stream gave no examples in epoch ", epochsDone_ + 1, "; ", cure);
  }
  Report report;
  endTraining(report);
  return report;
}

void Job::endTraining(Report& report) {
  next_ = Next::validate;
  if (!loader.settings.validates) endEpoch(report);
}

void Job::endEpoch(Report& report) {
  EpochReport epoch{++epochsDone_, cursor(Role::main).sums};
  if (loader.settings.validates) epoch.validation = cursor(Role::validation).sums;
  cursors_ = {};
  epochSteps_ = 0;
  chunks_ = 0;

  if (loader.settings.isWatched) {
    monitor_.noteEpoch(epochsDone_, epoch.sums, loader.settings.isSampled);
    // Early stopping is the cure for what a validation loss can show.
    if (epoch.validation && !loader.settings.earlyStopping) monitor_.noteValidation(epoch.validation->loss());
  }

  const MetricSums& watched = epoch.validation ? *epoch.validation : epoch.sums;
  loader.settings.schedule.endEpoch(epochsDone_, watched);
  bool ends = isCutShort_ || epochsDone_ == loader.settings.epochs;
  if (auto& stopping = loader.settings.earlyStopping) {
    const bool isBest = stopping->watch.improves(watched);
    if (isBest) bestEpoch_ = epochsDone_;
    ends = ends || stopping->watch.stalled();
    epoch.keepWeights = stopping->restoreBest && isBest && !ends;
    epoch.restoreWeights = stopping->restoreBest && !isBest && ends && bestEpoch_ > 0;
  }
  const Next again = loader.settings.streamed ? Next::data : Next::run;
  next_ = ends ? Next::done : again;
  report.epoch = epoch;
}

}  // namespace hg
