// What one call of learn() does, given its options and what earlier calls chose.
#pragma once

#include <optional>

#include "train/train_state.h"

namespace hg {

struct LearnOptions {
  std::optional<Optimizer> optimizer;
  std::optional<double> learningRate;
  std::optional<int> batchSize;
  int epochs = 1;
  std::optional<bool> gentle;

  void declare(Fields& f);

  /// The optimiser of this call and of later ones.
  Optimizer optimizerFor(const TrainState& state) const;
  /// What has been chosen, with this call. Nothing if no call has chosen anything.
  std::optional<LearnConfig> configFor(const TrainState& state) const;
};

/// The batch in which learn() takes `rows` examples. It may be larger than they are, so that few sizes are compiled.
int learnBatch(const TrainState& state, const std::optional<LearnConfig>& chosen, int rows);

}  // namespace hg
