#include "train/job.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "base/random.h"
#include "compile/program.h"
#include "model/noise.h"
#include "train/correction.h"
#include "train/metrics.h"

namespace hg {
namespace {

/// A batch of this size is used as it is, however few the examples.
constexpr int kModestBatch = 256;

int roundUpToPower(int rows) { return static_cast<int>(std::bit_ceil(static_cast<unsigned>(rows))); }

std::vector<int> firstRows(int count) {
  std::vector<int> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Step::Kind kindOf(Task task, const Settings& settings) {
  if (settings.optimizer) return Step::Kind::train;
  if (task == Task::evaluate) return settings.details ? Step::Kind::score : Step::Kind::measure;
  return task == Task::predict ? Step::Kind::predict : Step::Kind::differentiate;
}

}  // namespace

Result<Job> Job::create(Task task, const Model& model, const Json& options, bool streamed) {
  Job job;
  job.task_ = task;
  job.settings_ = HG_TRY(parseSettings(task, options, model, streamed));
  return job;
}

Result<> Job::locate(Role role, Result<> result) const {
  if (result || (role == Role::main && !settings_.streamed)) return result;
  const std::string place = role == Role::main ? cat("chunk ", chunks_, " of epoch ", epochsDone_ + 1) : "validation";
  return fail(result.error().code, place, ": ", result.error().message);
}

Result<> Job::supply(const ModelGraph& network, Role role, const Json& data, const Target& target) {
  const bool isMain = role == Role::main;
  if (isMain) chunks_ += 1;
  Result<Examples> described =
      Examples::describe(network, data, task_ != Task::predict, isMain ? settings_.recipe : Recipe{}, target);
  if (!described) return locate(role, std::unexpected(described.error()));
  Examples& examples = examples_[static_cast<size_t>(role)] = *std::move(described);
  const bool stratifies = settings_.holdOut > 0 && network.outputs[0].loss.classes > 0 && examples.y.columns() == 1;
  examples.keepsTargets = stratifies || settings_.details || !settings_.recipe.classWeights.empty();
  return locate(role, checkRows(network, role));
}

Result<> Job::checkRows(const ModelGraph& network, Role role) const {
  const Examples& data = examples(role);
  const int rows = data.rows();
  if (task_ == Task::predict) {
    const int64_t most = kMaxTensorSize / elementCount(settings_.layer ? network.layers[*settings_.layer].output
                                                                       : network.outputs[0].shape);
    if (rows <= most) return {};
    return fail("tooLarge", "x: ", rows, " predictions do not fit; ask for ", most, " at a time");
  }
  if (rows == 0 && (role == Role::validation || !settings_.streamed)) {
    return fail("invalidData", "x: shape ", data.x.shape, " holds no examples; give at least one");
  }
  if (rows == 1 && settings_.holdOut > 0) {
    return fail("invalidData", "x: one example cannot be split; give more, or leave validation out");
  }
  return settings_.details ? checkDetailsFit(network.outputs[0].loss, rows) : Result<>{};
}

Result<> Job::scan(const ModelGraph& network, Role role, std::string_view tensor, std::span<const uint8_t> bytes,
                   int first) {
  Monitor* monitor = task_ == Task::fit && role == Role::main ? &monitor_ : nullptr;
  return locate(role, examples_[static_cast<size_t>(role)].scan(network, tensor, bytes, first, monitor));
}

Result<int> Job::mainBatch(const ModelGraph& network) const {
  const int rows = sizeOf(rows_);
  const int64_t most = std::min<int64_t>(kMaxTensorSize / network.widest, kMaxRows);
  if (task_ == Task::gradients) {
    if (rows <= most) return static_cast<int>(std::min<int64_t>(roundUpToPower(rows), most));
    return fail("tooLarge", "x: ", rows, " examples do not fit in one batch; give at most ", most);
  }
  if (!settings_.optimizer) return inferenceBatch(network, rows);

  // A short batch is masked, so that a few examples need no new program. Only a batch far beyond the data shrinks.
  int batch = settings_.recipe.batchSize;
  if (task_ == Task::fit && !settings_.streamed) batch = std::min(batch, std::max(kModestBatch, roundUpToPower(rows)));
  if (batch <= most) return batch;
  return fail("tooLarge", "fit options: a batch of ", batch, " examples with ", network.widest,
              " values each does not fit; use a batchSize of at most ", most);
}

Result<> Job::stage(const Model& model) {
  const ModelGraph& network = model.network;
  const Examples& data = examples(Role::main);
  Sweep& check = sweep(Role::validation);
  if (settings_.holdOut > 0) {
    const bool stratifies = network.outputs[0].loss.classes > 0 && data.y.columns() == 1;
    Split split =
        splitRows(data.rows(), stratifies ? data.targets : std::span<const float>(), settings_.holdOut, model.seed);
    rows_ = std::move(split.kept);
    check.order = std::move(split.heldOut);
  } else {
    rows_ = firstRows(data.rows());
    if (settings_.validates && check.order.empty()) check.order = firstRows(examples(Role::validation).rows());
  }
  Recipe& recipe = settings_.recipe;
  const int sharesEach = recipe.classWeights.empty() ? 1 : network.outputs[0].loss.terms;
  if (settings_.validates && check.step.x.empty()) {
    const Examples& held = examples(Role::validation);
    const int batch = inferenceBatch(network, sizeOf(check.order));
    check.step = {Step::Kind::measure, batch, held.xPages, held.yPages, sharesEach};
    check.classWeights = recipe.classWeights;
    if (check.totalWeight(held) == 0) {
      return fail("invalidData", "validation: every example has a weight of 0, so there is nothing to measure; ",
                  "give examples whose class and sample weights are above 0");
    }
  }

  // Later chunks keep to the same program.
  if (!settings_.privacy) recipe.batchSize = HG_TRY(mainBatch(network));
  recipe.xPages = sizeOf(data.xPages);
  recipe.yPages = sizeOf(data.yPages);
  Sweep& main = sweep(Role::main);
  main.step = {.kind = kindOf(task_, settings_),
               .batch = recipe.batchSize,
               .x = data.xPages,
               .y = data.yPages,
               .sharesEach = sharesEach,
               .optimizer = settings_.optimizer,
               .clips = recipe.clipNorm > 0,
               .layer = settings_.layer,
               .corrects = settings_.isGentle && isCorrection(model, data.rows())};
  if (settings_.privacy) privateSweep_ = HG_TRY(PrivateSweep::create(network, settings_, data.rows(), main.step));
  main.classWeights = recipe.classWeights;
  main.position = 0;
  stagedChunks_ = chunks_;
  monitor_.begin(network.outputs[0].loss, recipe.classWeights, totalSteps(), model.step == 0);
  const Next ifEmpty = settings_.streamed ? Next::data : Next::done;
  next_ = rows_.empty() ? ifEmpty : Next::run;
  return {};
}

Result<> Job::relocate(const Model& model, const Target& target) {
  HG_TRY(examples_[0].spread(model.recipe, target));
  if (settings_.validates && holderOf(Role::validation) != Role::main) HG_TRY(examples_[1].spread({}, target));
  for (const Role role : {Role::main, Role::validation}) {
    sweep(role).step.x = examples(role).xPages;
    sweep(role).step.y = examples(role).yPages;
  }
  settings_.recipe.xPages = sizeOf(step().x);
  settings_.recipe.yPages = sizeOf(step().y);
  return {};
}

void Job::adopt(Model& model) const {
  if (settings_.optimizer) model.adopt(*settings_.optimizer);
  if (task_ == Task::fit) {
    model.recipe = settings_.recipe;
    model.onlineBatch = 0;
  }
  if (task_ == Task::learn && model.onlineBatch > 0) {
    model.onlineBatch = std::max(model.onlineBatch, std::min(sizeOf(rows_), step().batch));
  }
}

void Job::setLearningRate(double rate) {
  if (settings_.optimizer) settings_.optimizer->setLearningRate(rate);
}

int64_t Job::stepsPerEpoch() const {
  return privateSweep_ ? privateSweep_->stepsPerEpoch() : ceilDiv(sizeOf(rows_), step().batch);
}

int64_t Job::totalSteps() const { return settings_.streamed ? 0 : settings_.epochs * stepsPerEpoch(); }

Position Job::position() const {
  return {.next = next_,
          .epochsDone = epochsDone_,
          .bestEpoch = bestEpoch_,
          .stepsDone = stepsDone_,
          .epochSteps = epochSteps_,
          .chunks = chunks_,
          .modelEpoch = modelEpoch_,
          .rows = {sweeps_[0].position, sweeps_[1].position},
          .totals = {sweeps_[0].total, sweeps_[1].total},
          .schedule = settings_.schedule,
          .earlyStopping = settings_.earlyStopping,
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
  stagedChunks_ = chunks_ = position.chunks;
  modelEpoch_ = position.modelEpoch;
  for (size_t i = 0; i < sweeps_.size(); ++i) {
    sweeps_[i].position = position.rows[i];
    sweeps_[i].total = position.totals[i];
  }
  settings_.schedule = position.schedule;
  settings_.earlyStopping = position.earlyStopping;
  monitor_ = position.monitor;
  settings_.optimizer = model.optimizer;
  orderRows(model);
}

void Job::orderRows(const Model& model) {
  std::vector<int>& order = sweep(Role::main).order = rows_;
  const uint64_t chunk = settings_.streamed ? chunks_ - 1 : 0;
  if (settings_.shuffle) Random(model.seed, RandomUse::shuffle, (chunk << 32U) + modelEpoch_).shuffle(order);
}

Run Job::plan(const Model& model, double msPerStep) {
  require(next_ == Next::run || next_ == Next::validate, "a job plans a run only when it asks for one");
  Sweep& current = sweep(role());
  require(!current.step.isPrivate(), "a private step takes no seeded batch");
  if (role() == Role::main && current.position == 0) {
    if (epochSteps_ == 0) modelEpoch_ = model.epochs;
    orderRows(model);
  }
  Run run = current.plan(examples(role()), msPerStep);
  plannedSteps_ = run.steps;
  if (current.step.isTraining()) planTraining(model, run);
  return run;
}

Run Job::rehearse(const Model& model, double msPerStep) {
  const int position = std::exchange(sweep(role()).position, 0);
  Run run = plan(model, msPerStep);
  sweep(role()).position = position;
  return run;
}

void Job::planTraining(const Model& model, Run& run) {
  const auto capacity = static_cast<size_t>(step().maxSteps());
  if (model.network.isRandom) {
    for (int i = 0; i < run.steps; ++i) {
      for (const float key : randomKeys(model.seed, (modelEpoch_ << 32U) + epochSteps_ + i)) run.keys.push_back(key);
    }
    run.keys.resize(capacity * kRandomKeys);
  }
  if (!settings_.optimizer) return;
  run.scalars = planScalars(model, run.steps);
  run.scalars.resize(capacity * kScalarColumns);
}

std::vector<float> Job::planScalars(const Model& model, int steps) {
  std::vector<float> scalars;
  for (int i = 0; settings_.optimizer && i < steps; ++i) {
    if (step().corrects) {
      for (const float limit : correctionLimits(model.network, *settings_.optimizer, settings_.recipe.clipNorm)) {
        scalars.push_back(limit);
      }
      scalars.resize(static_cast<size_t>(i + 1) * kScalarColumns);
      continue;
    }
    plannedRate_ = settings_.optimizer->learningRate * settings_.schedule.scaleAt(stepsDone_ + i, totalSteps());
    Coefficients<double> coefficients = settings_.optimizer->coefficients(plannedRate_, model.step + i + 1);
    for (const double* coefficient : coefficients.all()) scalars.push_back(static_cast<float>(*coefficient));
    scalars.push_back(static_cast<float>(settings_.recipe.clipNorm));
  }
  return scalars;
}

int Job::planPrivately(const Model& model, double msPerStep, int64_t mostSteps, double noiseMultiplier,
                       bool rehearses) {
  if (!privateSweep_) return 0;
  const int64_t most = std::min({mostSteps, stepsPerEpoch() - (rehearses ? 0 : epochSteps_), int64_t{kMaxStepsPerRun}});
  require(most > 0, "a private step is paid for before it is planned");
  plannedSteps_ = stepsOfRun(msPerStep, static_cast<int>(most));
  if (epochSteps_ == 0) modelEpoch_ = model.epochs;
  privateSweep_->begin(plannedSteps_, planScalars(model, plannedSteps_), noiseMultiplier);
  return plannedSteps_;
}

Passes Job::draw(const Model& model) {
  return privateSweep_ ? privateSweep_->draw(model.network, sweep(Role::main), examples(Role::main)) : Passes{};
}

Report Job::cutShort() {
  Report report;
  isCutShort_ = true;
  next_ = Next::done;
  if (epochSteps_ > 0) endTraining(report);
  return report;
}

Report Job::finish(Model& model, std::span<const float> log, std::span<const float> predictions) {
  Report report;
  Sweep& current = sweep(role());
  const bool isPrivate = privateSweep_ && role() == Role::main;
  const Tally tally = isPrivate ? privateSweep_->finish(log) : current.finish(log);
  if (isPrivate) current.total += tally;
  if (role() == Role::validation) {
    if (current.done()) endEpoch(report);
    return report;
  }

  if (settings_.details) {
    const auto real = predictions.first(tally.examples * elementCount(model.network.outputs[0].shape));
    predictions_.insert(predictions_.end(), real.begin(), real.end());
  }
  if (settings_.optimizer) {
    if (!step().corrects) model.step += plannedSteps_;
    if (epochSteps_ == 0) model.epochs += 1;
  }
  // Even with the doctor off, the losses say which weights are worth a snapshot.
  for (int i = 0; task_ == Task::fit && !isPrivate && i < plannedSteps_; ++i) {
    monitor_.noteStep(stepsDone_ + i + 1, log[i * kLogColumns]);
  }
  stepsDone_ += plannedSteps_;
  epochSteps_ += plannedSteps_;
  report.progress = {epochsDone_ + 1, stepsDone_, plannedRate_, tally};
  const bool isThrough = isPrivate ? epochSteps_ == stepsPerEpoch() : current.done();
  if (isThrough && settings_.streamed) next_ = Next::data;
  if (isThrough && !settings_.streamed) endTraining(report);
  return report;
}

void Job::addDetailsTo(Json& metrics, const Loss& loss) const {
  const Sweep& main = sweeps_[0];
  const Examples& data = examples(Role::main);
  const size_t terms = static_cast<size_t>(data.rows()) * main.step.sharesEach;
  const auto scored = [&](const std::vector<float>& all) {
    std::vector<float> kept;
    const auto each = static_cast<ptrdiff_t>(all.size() / terms);
    for (int term = 0; term < static_cast<int>(terms); ++term) {
      if (main.weightOf(data, term / main.step.sharesEach, term % main.step.sharesEach) == 0) continue;
      kept.insert(kept.end(), all.begin() + (term * each), all.begin() + ((term + 1) * each));
    }
    return kept;
  };
  addDetails(metrics, loss, scored(predictions_), scored(data.targets));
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
  if (!settings_.validates) endEpoch(report);
}

void Job::endEpoch(Report& report) {
  EpochReport epoch{++epochsDone_, sweep(Role::main).total};
  if (settings_.validates) epoch.validation = sweep(Role::validation).total;
  for (Sweep& each : sweeps_) {
    each.total = {};
    each.position = 0;
  }
  epochSteps_ = 0;
  chunks_ = 0;

  if (settings_.isWatched) {
    monitor_.noteEpoch(epochsDone_, epoch.tally, settings_.isSampled);
    // Early stopping is the cure for what a validation loss can show.
    if (epoch.validation && !settings_.earlyStopping) monitor_.noteValidation(epoch.validation->loss());
  }

  const Tally& watched = epoch.validation ? *epoch.validation : epoch.tally;
  settings_.schedule.endEpoch(epochsDone_, watched);
  bool ends = isCutShort_ || epochsDone_ == settings_.epochs;
  if (auto& stopping = settings_.earlyStopping) {
    const bool isBest = stopping->watch.improves(watched);
    if (isBest) bestEpoch_ = epochsDone_;
    ends = ends || stopping->watch.stalled();
    epoch.keepWeights = stopping->restoreBest && isBest && !ends;
    epoch.restoreWeights = stopping->restoreBest && !isBest && ends && bestEpoch_ > 0;
  }
  const Next again = settings_.streamed ? Next::data : Next::run;
  next_ = ends ? Next::done : again;
  report.epoch = epoch;
}

}  // namespace hg
