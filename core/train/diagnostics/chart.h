// What the training module tells the doctor's module about a job. Case::read() in case.h is the other side.
#pragma once

#include "abi/abi.h"
#include "train/job.h"

namespace hg {

/// With `nextBatch`, the rows and random keys are those of the job's next step. Otherwise the rows are all that it
/// uses.
abi::Message chartOf(const Model& model, Job& job, bool nextBatch);

}  // namespace hg
