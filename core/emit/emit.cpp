#include "emit/emit.h"

#include <utility>

#include "emit/glsl/glsl.h"
#include "emit/wasm/wasm.h"
#include "emit/wgsl/wgsl.h"

namespace hg {

Result<Program> buildProgram(const Graph& graph, const Target& target, const ScheduleChoices& choices) {
  auto [program, lowered] = HG_TRY(compile(graph, target, choices));
  std::vector<std::vector<uint8_t>> functions;
  for (int i = 0; i < sizeOf(lowered); i++) {
    const auto& [kernel, ir, dispatching] = lowered[i];
    std::string& source = program.kernels[i].source;
    if (target.usesTextures()) {
      source = emitGlsl(kernel, ir, target);
    } else if (target.backend == Backend::webgpu) {
      source = emitWgsl(kernel, ir, target, dispatching.hasParts(target) ? dispatching.items : 0);
    } else {
      functions.push_back(emitWasmFunction(kernel, ir, target));
      if (choices.listings) source = ir.print();
    }
  }
  if (target.backend == Backend::wasm) program.module = emitWasmModule(functions, target);
  return std::move(program);
}

}  // namespace hg
