// Which work items reach each shard, and which buffers each call binds.
#include "compile/shards.h"

#include <algorithm>
#include <utility>

namespace hg {

Dispatching chooseDispatching(const Kernel& kernel, const Schedule& schedule, const Target& target) {
  Dispatching dispatching{.items = workItems(kernel, schedule)};
  if (target.backend == Backend::wasm) return dispatching;
  const BufferLayout& output = kernel.output;
  // Items count tiles with the first axis outermost, so those that reach a shard follow one another.
  const int64_t groupsPerTile =
      (sizeOf(kernel.axes) == 1 ? 1 : output.groups() / kernel.axes[0].size) * schedule.tile[0];
  const int itemsPerTile = dispatching.items / tileCount(kernel, schedule, 0);
  dispatching.firstItems.clear();
  int mostTiles = 1;
  for (int shard = 0; shard < output.shards; shard++) {
    const int64_t first = shard * output.shardGroups() / groupsPerTile;
    const int64_t end = ceilDiv(std::min((shard + 1) * output.shardGroups(), output.groups()), groupsPerTile);
    dispatching.firstItems.push_back(static_cast<int>(first * itemsPerTile));
    mostTiles = std::max(mostTiles, static_cast<int>(end - first));
  }
  const int64_t slices = ceilDiv(workOf(kernel.flops(), kernel.bytes()), output.shards * target.maxWork);
  dispatching.slices = static_cast<int>(std::min(slices, output.shardGroups()));
  dispatching.items = ceilDiv(mostTiles * itemsPerTile, dispatching.slices);
  return dispatching;
}

void addShardCalls(const Kernel& kernel, const Dispatching& dispatching, const Program::Call& whole,
                   const Target& target, Program& program) {
  for (int shard = 0; shard < kernel.output.shards; shard++) {
    // A WebGL executor draws the slices itself, since they share one swap of textures.
    for (int slice = 0; slice < (target.usesTextures() ? 1 : dispatching.slices); slice++) {
      Program::Call call = whole;
      call.inputs.clear();
      for (int i = 0; i < sizeOf(whole.inputs); i++) {
        const int first = whole.inputs[i] + (kernel.followsOutput[i] ? shard : 0);
        for (int k = 0; k < kernel.bindings(i); k++) call.inputs.push_back(first + k);
      }
      for (int& output : call.outputs) output += shard;
      if (dispatching.hasParts(target) && target.usesTextures()) {
        call.arguments.push_back(shard * kernel.output.height);
      } else if (dispatching.hasParts(target)) {
        call.arguments.push_back(static_cast<int>(shard * kernel.output.shardGroups()));
        call.arguments.push_back(dispatching.firstItems[shard] + (slice * dispatching.items));
      }
      program.calls.push_back(std::move(call));
    }
  }
}

}  // namespace hg
