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
    Json entry = Json::object({{"name", kernel.name},
                               {"source", kernel.source},
                               {"workItems", kernel.workItems},
                               {"usesStep", kernel.usesStep},
                               {"flops", kernel.flops},
                               {"bytes", kernel.bytes},
                               {"key", kernel.key},
                               {"schedule", kernel.schedule},
                               {"schedules", kernel.schedules},
                               {"slices", kernel.slices}});
    if (const StepLayout& region = kernel.region; region.width > 0) {
      entry.set("region",
                Json::object({{"width", region.width}, {"height", region.height}, {"period", region.perPiece}}));
    }
    kernels.push(std::move(entry));
  }
  Json calls = Json::array();
  for (const Program::Call& call : program.calls) {
    calls.push(Json::object({{"kernel", call.kernel},
                             {"inputs", call.inputs},
                             {"outputs", call.outputs},
                             {"arguments", call.arguments},
                             {"section", call.section},
                             {"flushesFirst", call.flushesFirst}}));
  }
  Json loops = Json::array();
  for (const Program::Loop& loop : program.loops) {
    loops.push(Json::object({{"firstCall", loop.firstCall},
                             {"endCall", loop.endCall},
                             {"firstTime", loop.firstTime},
                             {"trips", loop.trips},
                             {"direction", loop.direction},
                             {"flushesFirst", loop.flushesFirst},
                             {"tripsPerFlush", loop.tripsPerFlush}}));
  }
  Json json = Json::object({{"arenaBytes", program.arenaBytes}, {"scratchBytes", program.scratchBytes}});
  json.set("buffers", std::move(buffers));
  json.set("kernels", std::move(kernels));
  json.set("calls", std::move(calls));
  json.set("loops", std::move(loops));
  return json;
}

}  // namespace hg
