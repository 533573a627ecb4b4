// Routines as compute shaders for WebGPU. src/backends/program.ts gives their bindings and their dispatch.
#pragma once

#include <string>

#include "compile/kernel.h"
#include "compile/routine.h"

namespace hg {

std::string emitWgsl(const Kernel& kernel, const Routine& routine);

}  // namespace hg
