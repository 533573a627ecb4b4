// One call that goes through data. It decides what happens next; the host does it, and says when it is done.
//
// The host gives it data with supply() and scan(), calls stage(), and compiles each sweep's step. It then follows
// next(): plan(), run and finish(); or for a stream, supply a chunk and stage it, or call endStream().
// A private fit plans with planPrivately(), and has the device take what draw() gives until that ends the run.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "train/diagnostics/monitor.h"
#include "train/loader.h"

namespace hg {

enum class Next : uint8_t { run, validate, data, done };

/// The steps of a run of the main sweep. `epoch` and `step` count from 1, within the job.
struct Progress {
  int epoch = 0;
  int64_t step = 0;
  double learningRate = 0;
  MetricSums sums;
};

struct EpochReport {
  int epoch = 0;
  MetricSums sums;
  std::optional<MetricSums> validation = {};
  /// Whether the host should now copy the weights, or put back its last copy.
  bool keepWeights = false;
  bool restoreWeights = false;
};

struct Report {
  std::optional<Progress> progress;
  std::optional<EpochReport> epoch;
};

/// How far a fit has come. It holds nothing that grows with the data, since an epoch's order follows from its number.
struct Position {
  Next next = Next::data;
  int epochsDone = 0;
  int bestEpoch = 0;
  int64_t stepsDone = 0;
  int64_t epochSteps = 0;
  int chunks = 0;
  uint64_t modelEpoch = 0;
  std::array<EpochCursor, 2> cursors = {};
  LearningRateSchedule schedule;
  std::optional<EarlyStopping> earlyStopping;
  LossMonitor monitor = {};
  bool isCutShort = false;
};

class Job {
 public:
  /// Fails with `invalidOption`. Nothing changes the model before adopt().
  static Result<Job> create(Task task, const Model& model, const Json& options, bool streamed = false);

  DataLoader loader;

  /// Says which data set an error of the loader's is about.
  Result<> locate(Role role, Result<> result) const;
  /// Readies the job for the data or the chunk that the loader has scanned.
  Result<> stage(const Model& model);
  /// Gives the model this job's optimiser, if it has one.
  void adopt(Model& model) const;

  Next next() const { return next_; }
  /// The next run, sized for steps of `msPerStep`, or a single step if that is zero. Its size changes no result.
  Run plan(const Model& model, double msPerStep);
  /// A run to time and then undo. It starts at the top of the epoch, so that it is as long as a real one can be.
  Run planDryRun(const Model& model, double msPerStep);
  /// The steps of a private run: at most `mostSteps`, and within the epoch unless it is only to be timed and undone.
  int planPrivately(const Model& model, double msPerStep, int64_t mostSteps, double noiseMultiplier, bool isDryRun);
  /// Makes the present epoch the last, and ends its training here.
  Report cutShort();
  /// Counts the planned run as done, given the step's results.
  Report finish(Model& model, const RunResults& results);
  /// Notes that the stream has no more chunks in this epoch.
  Result<Report> endStream();

  void setLearningRate(double rate);

  /// How far a fit has come. With the model and the same options and data, it decides all that follows.
  Json bookmark() const;
  /// Moves a new fit to a bookmark, once its data or the bookmark's last chunk is staged. Fails with `invalidFile`.
  Result<> seek(const Model& model, const Json& bookmark);

  Position position() const;
  /// Goes to where a fit with the same options and staged data was, with `model` as it was then.
  void seek(const Model& model, const Position& position);

  const Settings& settings() const { return loader.settings; }
  /// The role of the next run.
  Role role() const { return next_ == Next::validate ? Role::validation : Role::main; }
  const LossMonitor& monitor() const { return monitor_; }
  /// Zero for a stream.
  int64_t totalSteps() const;
  /// With early stopping, the best epoch so far; otherwise zero.
  int bestEpoch() const { return bestEpoch_; }

 private:
  explicit Job(DataLoader data) : loader(std::move(data)) {}

  EpochCursor& cursor(Role role) { return cursors_[static_cast<size_t>(role)]; }
  void orderRows(const Model& model);
  void planTraining(const Model& model, Run& run);
  std::vector<float> planScalars(const Model& model, int steps);
  void endTraining(Report& report);
  void endEpoch(Report& report);

  std::array<EpochCursor, 2> cursors_;
  LossMonitor monitor_;
  bool isCutShort_ = false;

  Next next_ = Next::data;
  int epochsDone_ = 0;
  int bestEpoch_ = 0;
  int64_t stepsDone_ = 0;
  /// Within the present epoch.
  int64_t epochSteps_ = 0;
  int chunks_ = 0;
  /// The present epoch's number in the model's life, which picks its order and its random keys.
  uint64_t modelEpoch_ = 0;
  int plannedSteps_ = 0;
  double plannedRate_ = 0;
};

}  // namespace hg
