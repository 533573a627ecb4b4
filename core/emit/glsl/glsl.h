// The loop IR as fragment shaders for WebGL 1 and 2. src/backends/program.ts gives their uniforms and outputs.
#pragma once

#include <string>

#include "compile/kernel.h"
#include "compile/loop_ir.h"
#include "compile/target.h"

namespace hg {

std::string emitGlsl(const Kernel& kernel, const LoopIr& ir, const Target& target);

}  // namespace hg
