// One call that goes through data. It decides what happens next; the host does it, and says when it is done.
//
// The host gives the loader its data, calls stage(), and compiles each step. It then follows next(): plan(), run and
// finish(); or for a stream, supply a chunk and stage it, or call endStream(). A private fit plans with
// planPrivately(), and has the device take what the loader draws until that ends the run.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "train/loader.h"
#include "train/train_state.h"

namespace hg {

/// The steps of a run through the main data. `epoch` and `step` count from 1, within the job.
struct RunReport {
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
  std::optional<RunReport> run;
  std::optional<EpochReport> epoch;
};

class Job {
 public:
  /// Fails with `invalidOption`. Nothing changes the model before adopt().
  static Result<Job> create(Task task, const Model& model, const Json& options, bool streamed = false);

  DataLoader loader;

  /// Says which data set an error of the loader's is about.
  Result<> locate(Role role, Result<> result) const;
  /// Takes the fingerprint of a stream's chunks, up to the one that is staged next.
  void noteChunk(int64_t fingerprint) { chunkFingerprint_ = fingerprint; }
  /// Readies the job for the data or the chunk that the loader has scanned.
  Result<> stage(const Model& model);
  /// Gives the model this job's optimiser, if it has one, and what later calls take over.
  void adopt(Model& model) const;

  Next next() const { return progress_.next; }
  /// The next run, sized for steps of `msPerStep`, or a single step if that is zero. Its size changes no result.
  Run plan(const Model& model, double msPerStep);
  /// A run to time and then undo. It starts at the top of the epoch, so that it is as long as a real one can be.
  Run planDryRun(const Model& model, double msPerStep);
  /// The steps of a private run: at most `mostSteps`, and within the epoch unless it is only to be timed and undone.
  int planPrivately(const Model& model, double msPerStep, int64_t mostSteps, double noiseMultiplier, bool isDryRun);
  /// Counts the planned run as done, given the step's results.
  Report finish(Model& model, const RunResults& results);
  /// Notes that the stream has no more chunks in this epoch.
  Result<Report> endStream();
  /// Makes the present epoch the last, and ends its training here.
  Report cutShort();
  void setLearningRate(double rate);

  const JobProgress& progress() const { return progress_; }
  /// Goes back to where this job was.
  void restore(const Model& model, const JobProgress& progress);
  /// Goes on from where another job with the same options was, once the same data or chunk is staged. Fails with
  /// `invalidFile`.
  Result<> resume(const Model& model, const JobProgress& progress);

  const Settings& settings() const { return loader.settings; }
  /// The role of the next run.
  Role role() const { return next() == Next::validate ? Role::validation : Role::main; }
  /// Zero for a stream.
  int64_t totalSteps() const;

 private:
  explicit Job(DataLoader data) : loader(std::move(data)) {}

  EpochCursor& cursor() { return role() == Role::main ? progress_.training : progress_.validation; }
  /// Whether the main data, or the chunk, has no steps left in this epoch.
  bool isThrough() const;
  void beginMonitoring(const Model& model);
  void orderRows(const Model& model);
  double rateAt(const Optimizer& optimizer, int64_t step) const;
  void planTraining(const Model& model, Run& run);
  std::vector<float> planScalars(const Model& model, int steps);
  void endTraining(Report& report);
  void endEpoch(Report& report);

  JobProgress progress_;
  int64_t chunkFingerprint_ = 0;
  int plannedSteps_ = 0;
  double plannedRate_ = 0;
};

}  // namespace hg
