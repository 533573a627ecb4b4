// What the compiler hands to an executor: buffers, kernels and a list of calls, as plain data.
// src/backends/program.ts describes each field.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/json.h"
#include "compile/layout.h"

namespace hg {

/// The most steps in one run, and so the bound of stepIndex().
constexpr int kMaxStepsPerRun = 64;

struct Program {
  struct Buffer {
    /// Empty for a temporary.
    std::string name;
    Layout layout;
    int64_t offset = 0;
    int piece = 0;
  };
  struct Kernel {
    std::string name;
    std::string source;
    int workItems = 1;
    bool usesStep = false;
    int64_t flops = 0;
    int64_t bytes = 0;
    std::string key;
    int schedule = 0;
    int schedules = 1;
    int slices = 1;
  };
  struct Call {
    int kernel = 0;
    std::vector<int> inputs = {};
    std::vector<int> outputs = {};
    std::vector<int> arguments = {};
    int section = 0;
    bool flushes = false;
  };

  std::vector<Buffer> buffers;
  std::vector<Kernel> kernels;
  std::vector<Call> calls;
  int64_t arenaBytes = 0;
  int64_t scratchBytes = 0;
  /// wasm: one module that exports every kernel. It travels beside the JSON.
  std::vector<uint8_t> module;
};

Json toJson(const Program& program);

}  // namespace hg
