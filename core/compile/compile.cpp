// Runs the passes in order, and compiles equal kernels once.
#include "compile/compile.h"

#include <algorithm>
#include <map>
#include <utility>

#include "compile/blocks.h"
#include "compile/calls.h"
#include "compile/fuse.h"
#include "compile/kernel.h"
#include "compile/lower.h"
#include "compile/memory.h"
#include "compile/precision.h"
#include "compile/prepare.h"
#include "compile/recompute.h"
#include "compile/schedule.h"
#include "compile/shards.h"

namespace hg {
namespace {

/// Gives each stored node its layout and its owner's buffer, or a row of buffers for its shards.
class Buffers {
 public:
  Buffers(const Graph& graph, const Fusion& fusion, const Target& target, Program& program)
      : layouts(graph.size()),
        types_(chooseTypes(graph, fusion, target)),
        graph_(graph),
        fusion_(fusion),
        target_(target),
        program_(program) {}

  /// Also adds each node's entry of KernelUse::stepsPerShard.
  Result<std::vector<int>> place(const std::vector<NodeId>& nodes, std::vector<int>& stepsPerShard) {
    std::vector<int> buffers;
    for (const NodeId id : nodes) {
      const NodeId owner = fusion_.owners[indexOf(id)];
      const std::string& name = fusion_.names[indexOf(owner)];
      const BufferLayout layout = HG_TRY(layoutOf(graph_, owner, types_[indexOf(owner)], target_, name));
      const auto [place, isNew] = numbers_.try_emplace(indexOf(owner), sizeOf(program_.buffers));
      const BufferLayout listed = name.empty() ? layout.shard() : layout;
      for (int shard = 0; isNew && shard < layout.shards; shard++) program_.buffers.push_back({name, listed, 0, shard});
      const bool isStep = layout.isStack() && id != owner;
      require(isStep || squeezed(graph_[id].shape) == squeezed(graph_[owner].shape),
              "an update has the shape of its state");
      layouts[indexOf(id)] = isStep ? layout.oneShard() : layout;
      stepsPerShard.push_back(isStep ? layout.steps.perShard : 0);
      buffers.push_back(place->second);
    }
    return buffers;
  }

  std::vector<BufferLayout> layouts;

 private:
  std::vector<ElementType> types_;
  const Graph& graph_;
  const Fusion& fusion_;
  const Target& target_;
  Program& program_;
  std::map<int, int> numbers_;
};

Result<> checkFits(const Kernel& kernel, const LoopIr& ir, const Target& target) {
  int bindings = 0;
  for (int i = 0; i < sizeOf(kernel.inputs); i++)
    bindings += kernel.overwrittenBy[i] < 0 || target.usesTextures() ? kernel.bindings(i) : 0;
  if (target.backend == Backend::webgpu) bindings += sizeOf(kernel.results);
  const char* cure = "; use a smaller batch or layer, or another back end";
  if (bindings > target.maxInputs) {
    return fail("tooLarge", "the kernel ", kernel.name(), " needs tensors that fill ", bindings,
                " of this device's largest buffers, but it can reach ", target.maxInputs, cure);
  }
  if (target.backend == Backend::webgl1 && ir.largestIndex > kExactFloats) {
    return fail("tooLarge", "the kernel ", kernel.name(), " needs addresses above ", kExactFloats,
                ", where WebGL 1 is not exact", cure);
  }
  return {};
}

/// FNV-1a. Two kernels that collide would only share their choice of schedule.
std::string keyOf(std::string_view description) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : description) hash = (hash ^ static_cast<uint8_t>(letter)) * 0x100000001b3;
  return cat(hash >> 1U);
}

Result<LoweredKernel> addKernel(const Kernel& kernel, const std::string& key, const Target& target,
                                const ScheduleChoices& choices, Program& program) {
  const std::vector<Schedule> offered = schedules(kernel, target);
  const auto chosen = choices.chosen.find(key);
  int number = chosen == choices.chosen.end() ? choices.otherwise : chosen->second;
  if (number < 0 || number >= sizeOf(offered)) number = 0;
  LoopIr ir = lower(kernel, offered[number], target);
  HG_TRY(checkFits(kernel, ir, target));
  const Dispatching dispatching = chooseDispatching(kernel, offered[number], target);
  const int64_t calls = int64_t{kernel.output.shards} * (target.usesTextures() ? 1 : dispatching.slices);
  program.scratchBytes = std::max(program.scratchBytes, scratchBytes(kernel, offered[number]));
  program.kernels.push_back({.name = kernel.name(),
                             .workItems = dispatching.items,
                             .usesStep = !kernel.step.isConstant(),
                             .flops = kernel.flops() / calls,
                             .bytes = kernel.bytes() / calls,
                             .key = key,
                             .schedule = number,
                             .schedules = sizeOf(offered),
                             .slices = target.usesTextures() ? dispatching.slices : 1,
                             .region = kernel.destinations[0].steps});
  return LoweredKernel{kernel, std::move(ir), dispatching};
}

}  // namespace

Result<Compiled> compile(const Graph& graph, const Target& target, const ScheduleChoices& choices) {
  Graph prepared;
  prepare(graph, target, prepared);
  const Fusion fusion = fuse(prepared, target);

  Program program;
  Buffers buffers(prepared, fusion, target, program);
  std::vector<KernelUse> uses;
  for (const Group& group : fusion.groups) {
    KernelUse& use = uses.emplace_back();
    use.scan = group.scan;
    use.call.section = group.section;
    use.call.inputs = HG_TRY(buffers.place(group.inputs, use.stepsPerShard));
    use.call.outputs = HG_TRY(buffers.place(group.outputs, use.stepsPerShard));
    use.kernel = describe(prepared, fusion, group, buffers.layouts, target);
  }
  if (target.backend == Backend::wasm && target.fusion) {
    formBlocks(uses, sizeOf(program.buffers), target);
    recompute(uses, target, program);
    findLocals(uses, program);
  }

  std::map<std::string, int> kernelNumbers;
  std::vector<LoweredKernel> lowered;
  for (size_t i = 0, first = 0; i < uses.size(); i++) {
    KernelUse& use = uses[i];
    const auto [place, isNew] = kernelNumbers.try_emplace(use.kernel.print(), sizeOf(program.kernels));
    if (isNew) lowered.push_back(HG_TRY(addKernel(use.kernel, keyOf(place->first), target, choices, program)));
    use.call.kernel = place->second;
    use.dispatching = lowered[place->second].dispatching;
    if (use.scan && i + 1 < uses.size() && uses[i + 1].scan == use.scan) continue;
    addCalls(std::span(uses).subspan(first, i + 1 - first), target, program);
    first = i + 1;
  }
  markFlushes(program, target);
  planMemory(program, target);
  return Compiled{std::move(program), std::move(lowered)};
}

}  // namespace hg
