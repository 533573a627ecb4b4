// The whole pipeline: fuse, schedule, plan memory, lower and emit.
#pragma once

#include <map>
#include <string>

#include "base/result.h"
#include "compile/program.h"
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
  /// Whether a wasm kernel's source is the listing of its routine, where it would be empty.
  bool listings = false;
};

/// Fails with `tooLarge` when a tensor does not fit the target. The program names only the inputs that it reads.
Result<Program> compile(const Graph& graph, const Target& target, const ScheduleChoices& choices = {});

}  // namespace hg
