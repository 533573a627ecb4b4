#include "train/learn.h"

#include <algorithm>
#include <bit>

namespace hg {

void LearnOptions::declare(Fields& f) {
  f.title("LearnOptions", "Options of `learn`. The optimiser, its rate and the batch size last until the next `fit`.");
  f.add("optimizer", optimizer)
      .help("Makes each call one plain step of this optimiser, on all of its examples. Without it, the model's own.");
  f.add("learningRate", learningRate).range(0).help("The optimiser's rate. It has the same effect as choosing one.");
  f.add("batchSize", batchSize)
      .range(1)
      .help(
          "The most examples in a step. Without it: all of them once an optimiser or a rate has been chosen, and "
          "otherwise the last `fit`'s, or 32.");
  f.add("epochs", epochs).range(1).help("Passes over the examples.");
  f.add("gentle", gentle)
      .help(
          "Whether to spare what the model knows. If not, each batch is one step of its optimiser, at full rate. It is "
          "true until an optimiser or a rate has been chosen.");
}

Optimizer LearnOptions::optimizerFor(const TrainState& state) const {
  const std::optional<Optimizer>& known = optimizer ? optimizer : state.optimizer;
  Optimizer result = known ? *known : defaultOptimizer();
  if (learningRate) result.setLearningRate(*learningRate);
  return result;
}

std::optional<LearnConfig> LearnOptions::configFor(const TrainState& state) const {
  if (!optimizer && !learningRate && !batchSize) return state.learn;
  LearnConfig config = state.learn.value_or(LearnConfig{});
  if (optimizer || learningRate) config.gentle = gentle.value_or(false);
  config.batchSize = batchSize.value_or(config.batchSize);
  return config;
}

int learnBatch(const TrainState& state, const std::optional<LearnConfig>& chosen, int rows) {
  const auto all = static_cast<int>(std::bit_ceil(static_cast<unsigned>(rows)));
  const LearnConfig config = chosen.value_or(LearnConfig{});
  if (config.batchSize > 0) return std::min(config.batchSize, all);
  // The last fit's batch needs no new program.
  return config.gentle ? state.config.batchSize : all;
}

}  // namespace hg
