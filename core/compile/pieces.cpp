// Which work items reach each piece, and which buffers each call binds.
#include "compile/pieces.h"

#include <algorithm>
#include <utility>

namespace hg {

Sharing share(const Kernel& kernel, const Schedule& schedule, const Target& target) {
  Sharing sharing{.items = workItems(kernel, schedule)};
  if (target.backend == Backend::wasm) return sharing;
  const Layout& output = kernel.output;
  // Items count tiles with the first axis outermost, so those that reach a piece follow one another.
  const int64_t groupsPerTile =
      (sizeOf(kernel.axes) == 1 ? 1 : output.groups() / kernel.axes[0].size) * schedule.tile[0];
  const int itemsPerTile = sharing.items / tileCount(kernel, schedule, 0);
  sharing.firstItems.clear();
  int mostTiles = 1;
  for (int piece = 0; piece < output.pieces; piece++) {
    const int64_t first = piece * output.pieceGroups() / groupsPerTile;
    const int64_t end = ceilDiv(std::min((piece + 1) * output.pieceGroups(), output.groups()), groupsPerTile);
    sharing.firstItems.push_back(static_cast<int>(first * itemsPerTile));
    mostTiles = std::max(mostTiles, static_cast<int>(end - first));
  }
  const int64_t slices = ceilDiv(workOf(kernel.flops(), kernel.bytes()), output.pieces * target.maxWork);
  sharing.slices = static_cast<int>(std::min(slices, output.pieceGroups()));
  sharing.items = ceilDiv(mostTiles * itemsPerTile, sharing.slices);
  return sharing;
}

void addPieceCalls(const Kernel& kernel, const Sharing& sharing, const Program::Call& whole, const Target& target,
                   Program& program) {
  for (int piece = 0; piece < kernel.output.pieces; piece++) {
    // A WebGL executor draws the slices itself, since they share one swap of textures.
    for (int slice = 0; slice < (target.usesTextures() ? 1 : sharing.slices); slice++) {
      Program::Call call = whole;
      call.inputs.clear();
      for (int i = 0; i < sizeOf(whole.inputs); i++) {
        const int first = whole.inputs[i] + (kernel.followsOutput[i] ? piece : 0);
        for (int k = 0; k < kernel.bindings(i); k++) call.inputs.push_back(first + k);
      }
      for (int& output : call.outputs) output += piece;
      if (sharing.hasParts(target) && target.usesTextures()) {
        call.arguments.push_back(piece * kernel.output.height);
      } else if (sharing.hasParts(target)) {
        call.arguments.push_back(static_cast<int>(piece * kernel.output.pieceGroups()));
        call.arguments.push_back(sharing.firstItems[piece] + (slice * sharing.items));
      }
      program.calls.push_back(std::move(call));
    }
  }
}

}  // namespace hg
