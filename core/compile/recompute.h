// Rematerialisation, for wasm. What the backward pass needs of the forward pass is computed again, block by block,
// where that costs less than keeping it in memory: normalised activations, Winograd's tiles, long attention's scores.
// The same kernels run on the same inputs, so no bit changes.
#pragma once

#include <vector>

#include "compile/calls.h"

namespace hg {

/// Repeats uses of earlier runs inside later ones, with new buffers. The runs are those of formBlocks(). Where a batch
/// has no blocks, only Winograd's tiles and other huge stacks are made again.
void recompute(std::vector<KernelUse>& uses, const Target& target, Program& program);

}  // namespace hg
