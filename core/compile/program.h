// What the compiler hands to an executor: buffers, kernels and a list of calls with its loops, as plain data.
// core/abi/program.cpp describes each field.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compile/layout.h"

namespace hg {

/// The most steps in one run, and so the bound of stepIndex().
constexpr int kMaxStepsPerRun = 64;

struct Program {
  struct Buffer {
    /// Empty for a temporary.
    std::string name;
    BufferLayout layout;
    int64_t offset = 0;
    int shard = 0;
    int blocks = 1;
  };
  struct Kernel {
    std::string name;
    std::string source = {};
    int workItems = 1;
    bool usesStep = false;
    int64_t flops = 0;
    int64_t bytes = 0;
    std::string key;
    int schedule = 0;
    int schedules = 1;
    int slices = 1;
    /// WebGL: how the steps lie in its outputs, if they are stacks.
    StepLayout region;
  };
  struct Call {
    int kernel = 0;
    std::vector<int> inputs = {};
    std::vector<int> outputs = {};
    std::vector<int> arguments = {};
    int section = 0;
    bool flushesFirst = false;
  };
  struct Loop {
    int firstCall = 0;
    int endCall = 0;
    int firstTime = 0;
    int trips = 1;
    int direction = 1;
    bool flushesFirst = false;
    int tripsPerFlush = 1;
    int blocks = 1;
  };

  std::vector<Buffer> buffers;
  std::vector<Kernel> kernels;
  std::vector<Call> calls;
  std::vector<Loop> loops;
  int64_t arenaBytes = 0;
  int64_t scratchBytes = 0;
  /// wasm: one module that exports every kernel.
  std::vector<uint8_t> module;
};

}  // namespace hg
