// The whole pipeline: fuse, schedule, plan memory, lower and emit.
#pragma once

#include "base/result.h"
#include "compile/program.h"
#include "compile/target.h"
#include "graph/graph.h"

namespace hg {

/// Fails with `tooLarge` when a tensor does not fit the target. The program names only the inputs that it reads.
Result<Program> compile(const Graph& graph, const Target& target);

}  // namespace hg
