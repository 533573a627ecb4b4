// The loop IR as WebAssembly with SIMD128. src/backends/program.ts gives the calling convention.
#pragma once

#include <cstdint>
#include <vector>

#include "compile/kernel.h"
#include "compile/loop_ir.h"
#include "compile/target.h"

namespace hg {

/// The body of one function. Each kernel has its own, because an engine does not optimise a function while it runs.
std::vector<uint8_t> emitWasmFunction(const Kernel& kernel, const LoopIr& ir, const Target& target);

/// A module that imports its memory and exports the functions as k0, k1 and so on.
std::vector<uint8_t> emitWasmModule(const std::vector<std::vector<uint8_t>>& functions, const Target& target);

}  // namespace hg
