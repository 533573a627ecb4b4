// The model and the data that the doctor looks at.
#pragma once

#include <cstdint>
#include <vector>

#include "train/diagnostics/device_queue.h"
#include "train/diagnostics/job_description.h"

namespace hg::doctor {

struct Context {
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

  static Result<Context> create(const JobDescription& job, std::vector<std::vector<float>> weights);

  std::vector<LossWeights> lossWeights() const { return weighParts(network, examples, config.classWeights); }
  /// A step that reads the job's data, and takes its loss.
  Step step(StepKind kind, int batch) const;
  /// The tables of one run through all of `order`, with the random keys of the steps from `firstStep` on.
  Run plan(const Step& step, std::vector<int> order, int firstStep) const;
};

/// A run's tables, by the names of their buffers.
Tensors tablesOf(Run run);

}  // namespace hg::doctor
