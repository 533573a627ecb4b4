// Lists a program's calls. A scan's calls are listed once, as a loop, and a GPU is handed a bounded amount at a time.
#pragma once

#include <span>

#include "compile/program.h"
#include "compile/shards.h"

namespace hg {

/// A kernel with the tensors that it is given, each named by the first of its shards' buffers.
struct KernelUse {
  Kernel kernel;
  Dispatching dispatching;
  Program::Call call;
  /// For each input, then each output: the steps in each shard of a stack that is used a step at a time, or else 0.
  std::vector<int> stepsPerShard;
  /// The scan that repeats it, if any. A run of blocks (blocks.h) is a scan of one step, with an id below zero.
  Scan scan;

  bool isInRun() const { return scan.id < 0; }
  /// The inputs, then the outputs.
  std::vector<int> buffers() const {
    std::vector<int> all = call.inputs;
    all.insert(all.end(), call.outputs.begin(), call.outputs.end());
    return all;
  }
};

/// Adds the calls of a kernel outside any scan, or of the kernels of one scan's body. A scan is one loop, unless a
/// stack is in shards: then a new loop starts wherever a shard does.
void addCalls(std::span<const KernelUse> uses, const Target& target, Program& program);

/// Marks the calls and the trips at which the GPU is handed what has been queued.
void markFlushes(Program& program, const Target& target);

}  // namespace hg
