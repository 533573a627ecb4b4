// The doctor's commands, which a page downloads only when a fit shows a symptom or the caller asks for an examination.
// Each instance serves one diagnosis; src/engine/diagnostics/run.ts is the other side.
#include <algorithm>
#include <array>
#include <utility>

#include "abi/modules.h"
#include "abi/program.h"
#include "emit/emit.h"
#include "train/diagnostics/diagnosis.h"
#include "train/diagnostics/gradient_check.h"
#include "train/diagnostics/rates.h"

namespace hg::doctor {
namespace {

struct Session {
  Context context;
  Target target;
  /// A method of the model, or the code of a symptom.
  std::string reason;
  /// The method's options, or the symptom's evidence.
  Json details;
  DeviceQueue queue;

  Result<Json> proceed() {
    queue.rewind();
    if (reason == "examine") return examineOnRequest(context, queue, HG_TRY(options<ExamineOptions>()));
    if (reason == "checkGradients") return checkGradients(context, queue, HG_TRY(options<GradientCheckOptions>()));
    if (reason == "findLearningRate") return findLearningRate(context, queue, HG_TRY(options<LearningRateOptions>()));
    return diagnose(context, queue, reason, details);
  }

  template <class Options>
  Result<Options> options() const {
    return readAs<Options>(details, {cat(reason, " options"), "invalidOption"});
  }

  const DeviceTask& task() const {
    require(queue.next() != nullptr, "the host runs only what was asked for");
    return *queue.next();
  }
};

struct TaskReply {
  DeviceTask task;
  ByName<TypedArray<float>> writes;

  void declare(Fields& f) {
    f.title("DeviceTask", "One run of a program: see core/train/diagnostics/device_queue.h.");
    f.add("program", task.program);
    f.add("writes", writes);
    f.add("reads", task.reads);
    f.add("steps", task.steps);
    f.add("isLive", task.isLive);
  }
};

/// The next task, or else the result.
struct Answer {
  std::optional<TaskReply> task;
  std::optional<Json> result;

  void declare(Fields& f) {
    f.add("task", task);
    f.add("result", result);
  }
};

Result<Answer> advance(Session& session) {
  if (session.queue.next() == nullptr) {
    const Result<Json> result = session.proceed();
    if (result) return Answer{.result = *result};
    if (result.error().code() != DeviceQueue::kPending) return std::unexpected(result.error());
  }
  TaskReply reply{session.task()};
  for (auto& [name, values] : reply.task.writes()) reply.writes.emplace_back(name, std::move(values));
  return Answer{std::move(reply)};
}

struct DiagnoseRequest {
  JobDescription job;
  std::vector<ArrayView<float>> weights;
  abi::HostTarget target;
  std::string reason;
  Json details;

  void declare(Fields& f) {
    f.add("job", job);
    f.add("weights", weights);
    f.add("target", target);
    f.add("reason", reason);
    f.add("details", details);
  }
};

Result<Answer> begin(Session& session, const DiagnoseRequest& request) {
  std::vector<std::vector<float>> weights;
  for (const ArrayView<float>& weight : request.weights) weights.push_back(weight.copy());
  session.context = HG_TRY(Context::create(request.job, std::move(weights)));
  session.target = HG_TRY(request.target.target());
  // Half floats would hide small gradients, and the differences that check them.
  session.target.halfStorage = false;
  session.reason = request.reason;
  session.details = request.details;
  return advance(session);
}

Result<abi::HostProgram> compileTask(Session& session) {
  Graph graph;
  session.task().build(graph);
  return abi::HostProgram(HG_TRY(buildProgram(graph, session.target)));
}

/// Takes the values of each of the task's reads.
Result<Answer> record(Session& session, const std::vector<ArrayView<float>>& values) {
  const std::vector<std::string>& names = session.task().reads;
  require(values.size() == names.size(), "the host reads all that was asked for");
  Tensors reading;
  for (size_t i = 0; i < names.size(); ++i) reading[names[i]] = values[i].copy();
  session.queue.record(std::move(reading));
  return advance(session);
}

constexpr std::array kCommands{abi::command<begin>("beginDiagnostics"), abi::command<compileTask>("compileTask"),
                               abi::command<record>("recordTask")};

}  // namespace
}  // namespace hg::doctor

hg::abi::Commands hg::abi::diagnosticsCommands() { return doctor::kCommands; }
