// What the training module tells the doctor about a job. The doctor is in another module, which loads on demand.
#pragma once

#include <cstdint>
#include <vector>

#include "base/typed_array.h"
#include "train/job.h"

namespace hg::doctor {

struct ShardDescription : Shard {
  void declare(Fields& f);
};

/// One tensor of the job's data. Its rows stay on the device, in the job's own buffers.
struct TensorDescription {
  TensorKey key;
  Shape shape;
  std::vector<ShardDescription> shards;
  /// If the loss's weights depend on them.
  TypedArray<float> values;

  void declare(Fields& f);
};

struct JobDescription {
  Json spec;
  uint64_t seed = 0;
  /// The job's, or else the model's.
  Optimizer optimizer;
  FitConfig config;
  int rowCount = 0;
  std::vector<TensorDescription> tensors;
  /// The rows that training uses, or none if the job has not been staged.
  TypedArray<int> rows;
  /// The rows and random keys of a step that went wrong, if there was one.
  TypedArray<float> badRows;
  TypedArray<float> badKeys;

  void declare(Fields& f);
};

/// With `isNextStepBad`, it plans that step to learn its batch.
JobDescription describeJob(const Model& model, Job& job, bool isNextStepBad);

}  // namespace hg::doctor
