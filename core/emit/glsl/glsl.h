// Routines as fragment shaders for WebGL 1 and 2. src/backends/program.ts gives their uniforms and outputs.
#pragma once

#include <string>

#include "compile/kernel.h"
#include "compile/routine.h"
#include "compile/target.h"

namespace hg {

std::string emitGlsl(const Kernel& kernel, const Routine& routine, const Target& target);

}  // namespace hg
