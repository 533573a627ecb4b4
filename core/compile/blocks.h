// Cache blocking across kernels, for wasm. Where a run of kernels keeps the examples of a batch apart, the batch is cut
// into blocks, and each block goes through the whole run before the next begins. What passes between the kernels then
// stays in a core's cache, and threads share the run without waiting for one another. No sum changes its order.
#pragma once

#include <vector>

#include "compile/calls.h"

namespace hg {

/// Whether, with a kernel's first axis cut into `blocks`, each block reads only the same block of an input.
bool readsOwnBlock(const Kernel& kernel, int input, int blocks);

/// Gathers uses into runs, which may reorder them. Each run gets a scan of one step, which lists it as a loop, and its
/// kernels get their `blocks`. The body of a real scan is cut too, if there are threads to share it.
void formBlocks(std::vector<KernelUse>& uses, int buffers, const Target& target);

/// Marks the temporaries that one run has to itself. Each thread holds only one block of those.
void findLocals(std::vector<KernelUse>& uses, Program& program);

}  // namespace hg
