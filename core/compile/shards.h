// Keeps a kernel within a GPU's limits of size and time, by calling it several times. Each call writes one shard of its
// outputs, or a slice of one. No sum is cut, so the bits are those of a single call.
#pragma once

#include <vector>

#include "compile/kernel.h"
#include "compile/program.h"
#include "compile/schedule.h"
#include "compile/target.h"

namespace hg {

/// How a kernel's work is shared among calls.
struct Dispatching {
  /// For each shard of the outputs, the work item that it starts with.
  std::vector<int> firstItems = {0};
  /// The parts in which a shard is written, so that none nears the watchdog.
  int slices = 1;
  /// WebGPU: the work items of one slice.
  int items = 1;

  /// Whether the kernel's arguments say which part a call writes: on WebGL the first line of the shard, and on
  /// WebGPU the first group of the shard and the first item of the slice.
  bool hasParts(const Target& target) const {
    return firstItems.size() > 1 || (slices > 1 && target.backend == Backend::webgpu);
  }
};

/// Moving a byte takes about as long as an operation.
constexpr int64_t workOf(int64_t flops, int64_t bytes) { return flops + bytes; }

Dispatching chooseDispatching(const Kernel& kernel, const Schedule& schedule, const Target& target);

/// Adds the calls for one use of a kernel. `whole` names each tensor by the first of its shards' buffers.
void addShardCalls(const Kernel& kernel, const Dispatching& dispatching, const Program::Call& whole,
                   const Target& target, Program& program);

}  // namespace hg
