// The loop IR as compute shaders for WebGPU. src/backends/program.ts gives their bindings and their dispatch.
#pragma once

#include <string>

#include "compile/kernel.h"
#include "compile/loop_ir.h"
#include "compile/target.h"

namespace hg {

/// With `partItems`, a call does that many work items, and its two arguments place them: see compile/shards.h.
std::string emitWgsl(const Kernel& kernel, const LoopIr& ir, const Target& target, int partItems);

}  // namespace hg
