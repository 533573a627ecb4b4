// The commands that take a job through its data.
#include <algorithm>
#include <array>
#include <utility>

#include "abi/training/session.h"
#include "train/diagnostics/chart.h"
#include "train/metrics.h"

namespace hg {
namespace {

using abi::Message;

Result<Message> beginJob(TrainingSession& session, const Message& request) {
  const std::string& name = request.json["task"].string();
  const auto task = static_cast<Task>(std::ranges::find(kTaskNames, name) - kTaskNames.begin());
  session.jobs.insert_or_assign(
      name, HG_TRY(Job::create(task, session.model, request.json["options"], request.json["streamed"].boolean())));
  return Message{};
}

Result<Message> adoptOptimizer(TrainingSession& session, const Message& request) {
  session.jobOf(request).adopt(session.model);
  return Message{};
}

/// The `Report` of src/engine/core.ts.
Message toMessage(const Report& report, const Job& job, const ModelGraph& network) {
  Json reply = Json::object({{"next", kNextNames[static_cast<size_t>(job.next())]}});
  if (!job.progress().monitor.isCalm()) reply.set("isWild", true);
  if (job.settings().isWatched && !job.progress().monitor.symptoms().keys().empty())
    reply.set("symptoms", job.progress().monitor.symptoms());
  if (const auto& progress = report.run) {
    const Json position = Json::object({{"epoch", progress->epoch},
                                        {"step", progress->step},
                                        {"totalSteps", job.settings().streamed ? Json("Infinity") : job.totalSteps()},
                                        {"learningRate", progress->learningRate}});
    reply.set("progress", withMetrics(position, progress->sums, network));
  }
  if (const auto& epoch = report.epoch) {
    Json metrics = withMetrics(Json::object(), epoch->sums, network, job.loader.details(network));
    if (epoch->validation) metrics.set("validation", withMetrics(Json::object(), *epoch->validation, network));
    reply.set("epoch", Json::object({{"number", epoch->epoch},
                                     {"metrics", metrics},
                                     {"best", job.progress().bestEpoch},
                                     {"keepWeights", epoch->keepWeights},
                                     {"restoreWeights", epoch->restoreWeights}}));
  }
  return Message{std::move(reply)};
}

Result<Message> finishRun(TrainingSession& session, const Message& request) {
  Job& job = session.jobOf(request);
  RunResults results;
  for (size_t i = 0; i < request.blobs.size(); ++i) results.push_back(abi::viewBlob<float>(request, i));
  return toMessage(job.finish(session.model, results), job, session.model.network);
}

Result<Message> endStream(TrainingSession& session, const Message& request) {
  Job& job = session.jobOf(request);
  return toMessage(HG_TRY(job.endStream()), job, session.model.network);
}

Result<Message> cutShort(TrainingSession& session, const Message& request) {
  Job& job = session.jobOf(request);
  return toMessage(job.cutShort(), job, session.model.network);
}

Result<Message> endJob(TrainingSession& session, const Message& request) {
  const std::string& task = request.json["task"].string();
  if (task == "fit") {
    session.state();
    session.followsFit = false;
  }
  session.jobs.erase(task);
  return Message{};
}

Result<Message> chart(TrainingSession& session, const Message& request) {
  return chartOf(session.model, session.jobOf(request), request.json["nextBatch"].boolean());
}

constexpr std::array kJobCommands{
    abi::command<beginJob>("beginJob"),   abi::command<adoptOptimizer>("adoptOptimizer"),
    abi::command<finishRun>("finishRun"), abi::command<endStream>("endStream"),
    abi::command<endJob>("endJob"),       abi::command<chart>("chart"),
    abi::command<cutShort>("cutShort"),
};

}  // namespace

abi::Commands abi::jobCommands() { return kJobCommands; }

}  // namespace hg
