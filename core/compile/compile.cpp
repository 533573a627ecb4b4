// Runs the passes in order, and compiles equal kernels once.
#include "compile/compile.h"

#include <algorithm>
#include <map>
#include <utility>

#include "compile/fuse.h"
#include "compile/kernel.h"
#include "compile/lower.h"
#include "compile/memory.h"
#include "compile/precision.h"
#include "compile/prepare.h"
#include "compile/schedule.h"
#include "emit/glsl/glsl.h"
#include "emit/wasm/wasm.h"
#include "emit/wgsl/wgsl.h"

namespace hg {
namespace {

/// Gives each stored node its layout and its buffer. An input and its update share one.
class Buffers {
 public:
  Buffers(const Graph& graph, const Fusion& fusion, const Target& target, Program& program)
      : layouts(graph.size()),
        types_(chooseTypes(graph, fusion, target)),
        graph_(graph),
        fusion_(fusion),
        target_(target),
        program_(program) {}

  Result<std::vector<int>> place(const std::vector<NodeId>& nodes) {
    std::vector<int> buffers;
    for (const NodeId id : nodes) {
      const Node& node = graph_[id];
      const std::string& name = fusion_.names[indexOf(id)];
      const Source result{name.empty() ? "an intermediate result" : name, node.shape, types_[indexOf(id)]};
      const Layout layout = HG_TRY(layoutOf(node.op == Op::input ? graph_.sources()[node.ints[0]] : result, target_));
      const auto [place, isNew] =
          numbers_.try_emplace(name.empty() ? cat("%", indexOf(id)) : name, sizeOf(program_.buffers));
      if (isNew) program_.buffers.push_back({name, layout});
      require(program_.buffers[place->second].layout == layout, "an update has the shape of its state");
      layouts[indexOf(id)] = layout;
      buffers.push_back(place->second);
    }
    return buffers;
  }

  std::vector<Layout> layouts;

 private:
  std::vector<ElementType> types_;
  const Graph& graph_;
  const Fusion& fusion_;
  const Target& target_;
  Program& program_;
  std::map<std::string, int> numbers_;
};

std::string shaderSource(const Kernel& kernel, const Routine& routine, const Target& target) {
  if (target.usesTextures()) return emitGlsl(kernel, routine, target);
  return target.backend == Backend::webgpu ? emitWgsl(kernel, routine) : "";
}

/// FNV-1a. Two kernels that collide would only share their choice of schedule.
std::string keyOf(std::string_view description) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : description) hash = (hash ^ static_cast<uint8_t>(letter)) * 0x100000001b3;
  return cat(hash >> 1U);
}

void addKernel(const Kernel& kernel, const std::string& key, const Target& target, const ScheduleChoices& choices,
               Program& program, std::vector<std::vector<uint8_t>>& functions) {
  const std::vector<Schedule> offered = schedules(kernel, target);
  const auto chosen = choices.chosen.find(key);
  int number = chosen == choices.chosen.end() ? choices.otherwise : chosen->second;
  if (number < 0 || number >= sizeOf(offered)) number = 0;
  const Routine routine = lower(kernel, offered[number], target);
  if (target.backend == Backend::wasm) functions.push_back(emitWasmFunction(kernel, routine, target));
  program.scratchBytes = std::max(program.scratchBytes, scratchBytes(kernel, offered[number]));
  const bool isListed = choices.listings && target.backend == Backend::wasm;
  program.kernels.push_back({.name = kernel.name(),
                             .source = isListed ? routine.print() : shaderSource(kernel, routine, target),
                             .workItems = workItems(kernel, offered[number]),
                             .usesStep = !kernel.parameters[0].isConstant(),
                             .flops = kernel.flops(),
                             .bytes = kernel.bytes(),
                             .key = key,
                             .schedule = number,
                             .schedules = sizeOf(offered)});
}

}  // namespace

Result<Program> compile(const Graph& graph, const Target& target, const ScheduleChoices& choices) {
  Graph prepared;
  prepare(graph, target, prepared);
  const Fusion fusion = fuse(prepared, target);

  Program program;
  Buffers buffers(prepared, fusion, target, program);
  std::map<std::string, int> kernelNumbers;
  std::vector<std::vector<uint8_t>> functions;
  for (const Group& group : fusion.groups) {
    Program::Call call{.section = group.section};
    call.inputs = HG_TRY(buffers.place(group.inputs));
    call.outputs = HG_TRY(buffers.place(group.outputs));
    const Kernel kernel = describe(prepared, fusion, group, buffers.layouts, target, call.arguments);
    const auto [place, isNew] = kernelNumbers.try_emplace(kernel.print(), sizeOf(program.kernels));
    if (isNew) addKernel(kernel, keyOf(place->first), target, choices, program, functions);
    call.kernel = place->second;
    program.calls.push_back(std::move(call));
  }
  if (target.backend == Backend::wasm) program.module = emitWasmModule(functions, target);
  planMemory(program, target);
  return program;
}

}  // namespace hg
