// The model and the data that the doctor looks at. The data stays on the device, in the buffers of the job that holds
// it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "abi/abi.h"
#include "model/optimizers.h"
#include "train/epoch_iterator.h"
#include "train/train_state.h"

namespace hg::doctor {

struct Case {
  ModelGraph network;
  uint64_t seed = 0;
  Optimizer optimizer;
  FitConfig config;
  Examples examples;
  /// The rows that training uses, in a seeded order.
  std::vector<int> rows;
  /// The rows and random keys of a step that went wrong, if there was one.
  std::vector<int> badRows;
  std::vector<float> badKeys;
  /// In the order of ModelGraph::weights. After a divergence they are the last good ones, and the device has later
  /// ones.
  std::vector<std::vector<float>> weights;

  /// Reads what chartOf() wrote, under `chart`, with the weights as further blobs.
  static Result<Case> read(const abi::Message& request);

  Step step(StepKind kind, int batch) const;
  /// A run through `order`, with the data set's weights.
  Run plan(const Step& step, std::vector<int> order) const;
  /// The keys of dropout and augmentation for a run, from its step `first` on.
  std::vector<float> keys(const Step& step, int first) const;
};

}  // namespace hg::doctor
