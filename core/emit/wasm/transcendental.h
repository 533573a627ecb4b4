// exp and log on four lanes, which WebAssembly lacks. Both are accurate to a few units in the last place.
#pragma once

#include "emit/wasm/assembler.h"

namespace hg::wasm {

/// The vector locals that these functions overwrite, from `scratch` on.
constexpr int kScratchLocals = 3;

/// Push the function of local `x`. Results too small for a normal float are zero, since denormals are slow.
void emitExp(Assembler& code, int x, int scratch);
void emitLog(Assembler& code, int x, int scratch);

}  // namespace hg::wasm
