// The static memory plan: temporaries whose lives do not overlap share their room.
#pragma once

#include "compile/program.h"
#include "compile/target.h"

namespace hg {

/// On wasm, gives each temporary its offset in one arena. On a GPU, merges temporaries into as few textures or buffers
/// as their lives allow. Either way, a call's temporary outputs share nothing with its inputs.
void planMemory(Program& program, const Target& target);

}  // namespace hg
