// The data of one call, in batches: its data sets, their split, the step that reads each, and the rows of each run. It
// holds no progress, so a job can go back and forth through it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "train/examples.h"
#include "train/model.h"
#include "train/private_sweep.h"
#include "train/settings.h"
#include "train/sweep.h"

namespace hg {

/// A call has a sweep for each role, and may have a data set for each.
enum class Role : uint8_t { main, validation };

/// The values of the first of Step::results(), as far as the core wants to see them.
using RunResults = std::vector<std::span<const float>>;

class DataLoader {
 public:
  DataLoader(Task call, Settings options) : task(call), settings(std::move(options)) {}

  Task task;
  /// Staging settles the batch size and the pages.
  Settings settings;

  /// Takes the shapes of a data set, as Examples::describe() reads them, in place of any earlier one.
  Result<> supply(const ModelGraph& network, Role role, const Json& data, const Target& target);
  /// See Examples::scan().
  Result<> scan(const ModelGraph& network, Role role, std::string_view tensor, std::span<const uint8_t> bytes,
                int first);
  /// Lays out the sweeps, once the data has been scanned.
  Result<> stage(const Model& model);
  /// Spreads the data over another device's buffers. The pages depend only on the target and on Model::pages, so until
  /// the next Job::adopt() the first target gets its own back. Fails with `tooLarge`.
  Result<> relocate(const Model& model, const Target& target);

  /// Puts the main rows in the order of one epoch or chunk, which `stream` numbers.
  void orderRows(uint64_t seed, uint64_t stream);
  /// See Sweep::plan().
  Run plan(Role role, int position, double msPerStep);
  /// See PrivateSweep::begin() and draw().
  void planPrivately(int steps, std::vector<float> scalars, double noiseMultiplier);
  Passes draw(const ModelGraph& network);
  /// Moves the cursor past the planned run, and gives the run's sums.
  MetricSums finish(const ModelGraph& network, Role role, const RunResults& results, EpochCursor& cursor);

  /// The validation sweep reads the main data set if it is a split.
  Role holderOf(Role role) const { return settings.holdOut > 0 ? Role::main : role; }
  const Examples& examples(Role role) const { return examples_[static_cast<size_t>(holderOf(role))]; }
  const Step& step(Role role = Role::main) const { return sweeps_[static_cast<size_t>(role)].step; }
  /// The rows that the main sweep goes through, once it is staged.
  const std::vector<int>& rows() const { return rows_; }
  int rowCount(Role role) const { return sizeOf(role == Role::main ? rows_ : sweeps_[1].order); }
  int64_t stepsPerEpoch() const;
  /// Once a private fit is staged.
  const std::optional<PrivateSweep>& privateSweep() const { return privateSweep_; }
  /// Of all the training data that a fit has had.
  const TargetStatistics& targets() const { return targets_; }
  /// Adds the details of all that weighs anything, at the end of a job whose settings ask for them.
  void addDetailsTo(Json& metrics, const ModelGraph& network) const;

 private:
  Sweep& sweep(Role role) { return sweeps_[static_cast<size_t>(role)]; }
  Result<> checkRows(const ModelGraph& network, Role role) const;
  Result<int> mainBatch(const ModelGraph& network) const;

  std::array<Examples, 2> examples_;
  std::array<Sweep, 2> sweeps_;
  /// The main sweep's rows, before they are shuffled.
  std::vector<int> rows_;
  /// Every prediction so far, if the settings ask for details.
  std::vector<float> predictions_;
  std::optional<PrivateSweep> privateSweep_;
  TargetStatistics targets_;
};

}  // namespace hg
