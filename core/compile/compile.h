// The passes in order: prepare, fuse, describe, block, schedule, lower and plan memory. emit/emit.h prints the result.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/result.h"
#include "compile/loop_ir.h"
#include "compile/program.h"
#include "compile/shards.h"
#include "compile/target.h"
#include "graph/graph.h"

namespace hg {

/// Which of its schedules each kernel takes. The choice changes a kernel's code and its work items, and nothing else in
/// the program, and never a result.
struct ScheduleChoices {
  /// By the kernel's key.
  std::map<std::string, int> chosen = {};
  /// For the other kernels. A kernel that has no such schedule takes its first.
  int otherwise = 0;
  /// Whether a wasm kernel's source is the listing of its loop IR, where it would be empty.
  bool listings = false;
};

struct LoweredKernel {
  Kernel kernel;
  LoopIr ir;
  Dispatching dispatching;
};

/// A program whose kernels have no source yet, and what each is to be emitted from.
struct Compiled {
  Program program;
  std::vector<LoweredKernel> lowered;
};

/// Fails with `tooLarge` when a tensor does not fit the target. The program names only the inputs that it reads.
Result<Compiled> compile(const Graph& graph, const Target& target, const ScheduleChoices& choices = {});

}  // namespace hg
