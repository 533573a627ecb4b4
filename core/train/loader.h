// The data of one call, in batches: its data sets, their split, the step that reads each, and the rows of each run. It
// holds no progress, so a job can go back and forth through it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "train/epoch_iterator.h"
#include "train/model.h"
#include "train/private_sampler.h"
#include "train/settings.h"
#include "train/target_statistics.h"

namespace hg {

/// A call has a step for each role, and may have a data set for each.
enum class Role : uint8_t { main, validation };

/// The values of the first of Step::results(), as far as the core wants to see them.
using RunResults = std::vector<std::span<const float>>;

/// What a call made of a model's network, kept so that a loop of like calls makes it once. Those calls do not train, so
/// it outlasts a change in which layers are frozen.
struct DerivedNetwork {
  /// The options and shapes that it was made for.
  std::string key;
  /// Null if they change nothing.
  std::shared_ptr<const ModelGraph> network;
};

class DataLoader {
 public:
  DataLoader(Task call, Settings options) : task(call), settings(std::move(options)) {}

  Task task;
  /// Staging settles the batch size and the shards.
  Settings settings;

  /// Takes the shapes of a data set, as describeExamples() reads them, in place of any earlier one. `latest` is used if
  /// it suits, and otherwise replaced.
  Result<> supply(const ModelGraph& network, Role role, const Json& data, const Target& target,
                  DerivedNetwork* latest = nullptr);
  /// See Examples::scan().
  Result<> scan(const ModelGraph& network, Role role, int tensor, std::span<const uint8_t> bytes, int firstRow);
  /// Lays out the steps, once the data has been scanned.
  Result<> stage(const Model& model);
  /// Spreads the data over another device's buffers. The shards depend only on the target and on Model::layout, so
  /// until the next Job::adopt() the first target gets its own back. Fails with `tooLarge`.
  Result<> relocate(const Model& model, const Target& target);

  /// Puts the main rows in the order of one epoch or chunk, which `stream` numbers.
  void orderRows(uint64_t seed, uint64_t stream);
  /// See EpochIterator::plan().
  Run plan(const ModelGraph& network, Role role, int position, double msPerStep);
  /// See PrivateSampler::begin() and draw().
  void planPrivately(int steps, std::vector<float> scalars, double noiseMultiplier);
  Passes draw(const ModelGraph& network);
  /// Moves the cursor past the planned run, and gives the run's sums.
  MetricSums finish(Role role, const RunResults& results, EpochCursor& cursor);

  /// What the steps run: the model's network, or what the settings and the data have made of it.
  const ModelGraph& running(const ModelGraph& network) const { return derived_ ? *derived_ : network; }
  /// Equal for steps of one model that share a program.
  std::string programKey(const ModelGraph& network, Role role) const;
  /// Validation reads the main data set if it is a split.
  Role holderOf(Role role) const { return settings.holdOut > 0 ? Role::main : role; }
  const Examples& examples(Role role) const { return examples_[static_cast<size_t>(holderOf(role))]; }
  const Step& step(Role role = Role::main) const { return iterators_[static_cast<size_t>(role)].step; }
  /// The rows that the main step goes through, once it is staged.
  const std::vector<int>& rows() const { return rows_; }
  int rowCount(Role role) const { return sizeOf(role == Role::main ? rows_ : iterators_[1].order); }
  int64_t stepsPerEpoch() const;
  /// Once a private fit is staged.
  const std::optional<PrivateSampler>& privateSampler() const { return privateSampler_; }
  /// Of all the training data that a fit has had.
  const TargetStatistics& targets() const { return targets_; }
  /// See detailsOf(): for each output, at the end of a job whose settings ask for details, and otherwise none.
  std::vector<Json> details(const ModelGraph& network) const;

 private:
  EpochIterator& iterator(Role role) { return iterators_[static_cast<size_t>(role)]; }
  Result<> derive(const ModelGraph& network, const Json& data, DerivedNetwork* latest);
  Result<> checkRows(const ModelGraph& network, Role role) const;
  Result<int> mainBatch(const ModelGraph& network) const;
  std::vector<LossWeights> lossWeights(const ModelGraph& network, Role role) const;
  Result<> stageValidation(const ModelGraph& network);
  Result<> chooseOutput(const ModelGraph& network, Step& step) const;

  std::array<Examples, 2> examples_;
  std::array<EpochIterator, 2> iterators_;
  /// The main rows, before they are shuffled.
  std::vector<int> rows_;
  std::shared_ptr<const ModelGraph> derived_;
  /// Every prediction so far of each output, if the settings ask for details.
  std::vector<std::vector<float>> predictions_;
  std::optional<PrivateSampler> privateSampler_;
  TargetStatistics targets_;
};

}  // namespace hg
