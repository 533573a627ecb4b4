// A federation's task, as a participant gets it: one that is accepted is the same when it is checked again.
#include "federated/task.h"

#include "fuzz/fuzz.h"
#include "fuzz/mutate.h"

namespace hg::fuzz {

Result<> tryInput(Bytes input) {
  const Json task = writeJson(HG_TRY(federated::checkTask(HG_TRY(Json::parse(asText(input))))));
  const Result<federated::Task> again = federated::checkTask(task);
  require(again && writeJson(*again).dump() == task.dump(), "a checked task is left as it is");
  return {};
}

}  // namespace hg::fuzz

HG_MUTATE_AS_JSON
