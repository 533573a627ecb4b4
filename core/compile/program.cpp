// A program as the JSON that executors read.
#include "compile/program.h"

#include <utility>

namespace hg {

Json toJson(const Program& program) {
  Json buffers = Json::array();
  for (const Program::Buffer& buffer : program.buffers) {
    buffers.push(Json::object({{"name", buffer.name},
                               {"layout", toJson(buffer.layout)},
                               {"offset", buffer.offset},
                               {"piece", buffer.piece}}));
  }
  Json kernels = Json::array();
  for (const Program::Kernel& kernel : program.kernels) {
    kernels.push(Json::object({{"name", kernel.name},
                               {"source", kernel.source},
                               {"workItems", kernel.workItems},
                               {"usesStep", kernel.usesStep},
                               {"flops", kernel.flops},
                               {"bytes", kernel.bytes},
                               {"key", kernel.key},
                               {"schedule", kernel.schedule},
                               {"schedules", kernel.schedules},
                               {"slices", kernel.slices}}));
  }
  Json calls = Json::array();
  for (const Program::Call& call : program.calls) {
    calls.push(Json::object({{"kernel", call.kernel},
                             {"inputs", call.inputs},
                             {"outputs", call.outputs},
                             {"arguments", call.arguments},
                             {"section", call.section},
                             {"flushes", call.flushes}}));
  }
  Json json = Json::object({{"arenaBytes", program.arenaBytes}, {"scratchBytes", program.scratchBytes}});
  json.set("buffers", std::move(buffers));
  json.set("kernels", std::move(kernels));
  json.set("calls", std::move(calls));
  return json;
}

}  // namespace hg
