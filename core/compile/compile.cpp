// Runs the passes in order, and compiles equal kernels once.
#include "compile/compile.h"

#include <algorithm>
#include <map>
#include <utility>

#include "compile/fuse.h"
#include "compile/kernel.h"
#include "compile/lower.h"
#include "compile/memory.h"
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
      : layouts(graph.size()), graph_(graph), fusion_(fusion), target_(target), program_(program) {}

  Result<std::vector<int>> place(const std::vector<NodeId>& nodes) {
    std::vector<int> buffers;
    for (const NodeId id : nodes) {
      const Node& node = graph_[id];
      const std::string& name = fusion_.names[indexOf(id)];
      const Source result{name.empty() ? "an intermediate result" : name, node.shape};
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

}  // namespace

Result<Program> compile(const Graph& graph, const Target& target) {
  Graph prepared;
  prepare(graph, target, prepared);
  const Fusion fusion = fuse(prepared, target);

  Program program;
  Buffers buffers(prepared, fusion, target, program);
  std::map<std::string, int> kernelNumbers;
  std::vector<std::vector<uint8_t>> functions;
  for (const Group& group : fusion.groups) {
    Program::Call call;
    call.inputs = HG_TRY(buffers.place(group.inputs));
    call.outputs = HG_TRY(buffers.place(group.outputs));
    const Kernel kernel = describe(prepared, fusion, group, buffers.layouts, call.arguments);
    const auto [place, isNew] = kernelNumbers.try_emplace(kernel.print(), sizeOf(program.kernels));
    call.kernel = place->second;
    program.calls.push_back(std::move(call));
    if (!isNew) continue;

    const Schedule plan = schedule(kernel, target);
    program.scratchBytes = std::max(program.scratchBytes, scratchBytes(kernel, plan));
    const Routine routine = lower(kernel, plan, target);
    if (target.backend == Backend::wasm) functions.push_back(emitWasmFunction(kernel, routine, target));
    program.kernels.push_back({.name = kernel.name(),
                               .source = shaderSource(kernel, routine, target),
                               .workItems = workItems(kernel, plan),
                               .usesStep = !kernel.parameters[0].isConstant(),
                               .flops = kernel.flops()});
  }
  if (target.backend == Backend::wasm) program.module = emitWasmModule(functions);
  planMemory(program, target);
  return program;
}

}  // namespace hg
