// The end of the pipeline: prints each compiled kernel in its back end's language.
#pragma once

#include "compile/compile.h"

namespace hg {

/// Compiles a graph and emits its kernels. It fails as compile() does.
Result<Program> buildProgram(const Graph& graph, const Target& target, const ScheduleChoices& choices = {});

}  // namespace hg
