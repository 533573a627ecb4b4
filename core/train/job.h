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
#include "train/examples.h"
#include "train/model.h"
#include "train/private_sweep.h"
#include "train/settings.h"
#include "train/sweep.h"

namespace hg {

/// A job has a sweep for each role, and may have a data set for each.
enum class Role : uint8_t { main, validation };

enum class Next : uint8_t { run, validate, data, done };

/// The steps of a run of the main sweep. `epoch` and `step` count from 1, within the job.
struct Progress {
  int epoch = 0;
  int64_t step = 0;
  double learningRate = 0;
  Tally tally;
};

struct EpochReport {
  int epoch = 0;
  Tally tally;
  std::optional<Tally> validation = {};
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
  /// For each role, the rows that are done and their sums.
  std::array<int, 2> rows = {};
  std::array<Tally, 2> totals = {};
  RateSchedule schedule;
  std::optional<EarlyStopping> earlyStopping;
  Monitor monitor = {};
  bool isCutShort = false;
};

class Job {
 public:
  /// Fails with `invalidOption`. Nothing changes the model before adopt().
  static Result<Job> create(Task task, const Model& model, const Json& options, bool streamed = false);

  /// Takes the shapes of a data set, as Examples::describe() reads them, in place of any earlier one.
  Result<> supply(const ModelGraph& network, Role role, const Json& data, const Target& target);
  /// See Examples::scan().
  Result<> scan(const ModelGraph& network, Role role, std::string_view tensor, std::span<const uint8_t> bytes,
                int first);
  /// Lays out the sweeps, once the data has been scanned.
  Result<> stage(const Model& model);
  /// Spreads the data over another device's buffers, wherever the job has got to. The pages depend only on the target
  /// and on the model's recipe, so until the next adopt() the first target gets its own back. Fails with `tooLarge`.
  Result<> relocate(const Model& model, const Target& target);
  /// Gives the model this job's optimiser, if it has one.
  void adopt(Model& model) const;

  Next next() const { return next_; }
  /// The next run, sized for steps of `msPerStep`, or a single step if that is zero. Its size changes no result.
  Run plan(const Model& model, double msPerStep);
  /// A run to time and then undo. It starts at the top of the epoch, so that it is as long as a real one can be.
  Run rehearse(const Model& model, double msPerStep);
  /// The steps of a private run: at most `mostSteps`, and within the epoch unless it is only to be timed and undone.
  int planPrivately(const Model& model, double msPerStep, int64_t mostSteps, double noiseMultiplier, bool rehearses);
  Passes draw(const Model& model);
  /// Makes the present epoch the last, and ends its training here.
  Report cutShort();
  /// Counts the planned run as done, given the step's results.
  Report finish(Model& model, std::span<const float> log, std::span<const float> predictions = {});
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

  const Settings& settings() const { return settings_; }
  /// The validation sweep reads the main data set if it is a split.
  Role holderOf(Role role) const { return settings_.holdOut > 0 ? Role::main : role; }
  const Examples& examples(Role role) const { return examples_[static_cast<size_t>(holderOf(role))]; }
  const Step& step(Role role = Role::main) const { return sweeps_[static_cast<size_t>(role)].step; }
  /// The role of the next run.
  Role role() const { return next_ == Next::validate ? Role::validation : Role::main; }
  /// The rows that the main sweep goes through, once it is staged.
  const std::vector<int>& rows() const { return rows_; }
  const Monitor& monitor() const { return monitor_; }
  /// Once a private fit is staged.
  const std::optional<PrivateSweep>& privateSweep() const { return privateSweep_; }
  /// Zero for a stream.
  int64_t totalSteps() const;
  /// With early stopping, the best epoch so far; otherwise zero.
  int bestEpoch() const { return bestEpoch_; }
  /// Adds the details of all that weighs anything, at the end of a job whose settings ask for them.
  void addDetailsTo(Json& metrics, const Loss& loss) const;

 private:
  Sweep& sweep(Role role) { return sweeps_[static_cast<size_t>(role)]; }
  /// Says which data set an error is about.
  Result<> locate(Role role, Result<> result) const;
  Result<> checkRows(const ModelGraph& network, Role role) const;
  Result<int> mainBatch(const ModelGraph& network) const;
  void orderRows(const Model& model);
  void planTraining(const Model& model, Run& run);
  std::vector<float> planScalars(const Model& model, int steps);
  int64_t stepsPerEpoch() const;
  void endTraining(Report& report);
  void endEpoch(Report& report);

  Task task_ = Task::predict;
  Settings settings_;
  std::array<Examples, 2> examples_;
  std::array<Sweep, 2> sweeps_;
  /// The main sweep's rows, before they are shuffled.
  std::vector<int> rows_;
  /// Every prediction so far, if the settings ask for details.
  std::vector<float> predictions_;
  Monitor monitor_;
  std::optional<PrivateSweep> privateSweep_;
  bool isCutShort_ = false;

  Next next_ = Next::data;
  int epochsDone_ = 0;
  int bestEpoch_ = 0;
  int64_t stepsDone_ = 0;
  /// Within the present epoch.
  int64_t epochSteps_ = 0;
  int chunks_ = 0;
  /// The number of the chunk that the main sweep goes through.
  int stagedChunks_ = 0;
  /// The present epoch's number in the model's life, which picks its order and its random keys.
  uint64_t modelEpoch_ = 0;
  int plannedSteps_ = 0;
  double plannedRate_ = 0;
};

}  // namespace hg
