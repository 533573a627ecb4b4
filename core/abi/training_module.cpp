// The training module. Each instance of it serves one model; src/engine/core.ts is the other side.
#include "abi/abi.h"
#include "abi/self_test.h"
#include "abi/training/session.h"

namespace hg {
namespace {

Result<abi::Message> dispatch(std::string_view name, abi::Message& request) {
  static TrainingSession session;
  for (const auto table : {jobCommands(), dataCommands(), modelCommands(), stateCommands(), speedCommands()}) {
    for (const TrainingCommand& command : table) {
      if (command.name == name) return command.run(session, request);
    }
  }
  require(name == "selfTest", "the host sends known commands");
  return abi::compileSelfTest(request);
}

}  // namespace
}  // namespace hg

HG_EXPORT_MODULE(hg::dispatch)
