// The commands that take a job through its data.
#include <array>
#include <limits>
#include <utility>

#include "abi/training/session.h"
#include "train/diagnostics/job_description.h"
#include "train/metrics.h"

namespace hg {
namespace {

struct BeginRequest : JobRequest {
  Json options;
  bool streamed = false;

  void declare(Fields& f) {
    JobRequest::declare(f);
    f.add("options", options);
    f.add("streamed", streamed).byDefault(false);
  }
};

Result<> beginJob(TrainingSession& session, const BeginRequest& request) {
  return session.begin(request.task, request.options, request.streamed);
}

void adoptOptimizer(TrainingSession& session, const JobRequest& request) {
  session.job(request.task).adopt(session.model);
}

struct EpochReply {
  EpochReport epoch;
  Json metrics;
  int best = 0;

  void declare(Fields& f) {
    f.add("number", epoch.epoch);
    f.add("metrics", metrics).typeScript("DetailedMetrics");
    f.add("best", best).help("Zero without early stopping.");
    f.add("keepWeights", epoch.keepWeights);
    f.add("restoreWeights", epoch.restoreWeights);
  }
};

struct ReportReply {
  Next next = Next::done;
  bool isWild = false;
  std::optional<Json> symptoms;
  std::optional<Json> progress;
  std::optional<EpochReply> epoch;

  void declare(Fields& f) {
    f.title("JobReport", "What follows from a piece of a job's work.");
    f.add("next", next).oneOf(kNextNames);
    f.add("isWild", isWild).help("Whether the loss is far above where it began.");
    f.add("symptoms", symptoms)
        .typeScript("Partial<Record<Symptom, Evidence>>")
        .help("What the loss monitor has seen so far.");
    f.add("progress", progress).typeScript("Omit<Progress, 'examplesPerSecond' | 'msPerStep'>");
    f.add("epoch", epoch).help("An epoch that has ended.");
  }
};

ReportReply describe(const Report& report, const Job& job, const ModelGraph& network) {
  const LossMonitor& monitor = job.progress().monitor;
  ReportReply reply{job.next(), !monitor.isCalm()};
  if (job.settings().isWatched && !monitor.symptoms().keys().empty()) reply.symptoms = monitor.symptoms();
  if (!job.loader.step().logs()) return reply;
  if (const auto& run = report.run; run && job.loader.task == Task::fit) {
    const Json total = job.settings().streamed ? Json(std::numeric_limits<double>::infinity()) : job.totalSteps();
    const Json position = Json::object(
        {{"epoch", run->epoch}, {"step", run->step}, {"totalSteps", total}, {"learningRate", run->learningRate}});
    reply.progress = withMetrics(position, run->sums, network);
  }
  if (const auto& epoch = report.epoch) {
    Json metrics = withMetrics(Json::object(), epoch->sums, network, job.loader.details(network));
    if (epoch->validation) metrics.set("validation", withMetrics(Json::object(), *epoch->validation, network));
    reply.epoch = {*epoch, std::move(metrics), job.progress().bestEpoch};
  }
  return reply;
}

struct FinishRequest : JobRequest {
  std::vector<ArrayView<float>> results;

  void declare(Fields& f) {
    JobRequest::declare(f);
    f.add("results", results);
  }
};

ReportReply finishRun(TrainingSession& session, const FinishRequest& request) {
  Job& job = session.job(request.task);
  return describe(job.finish(session.model, {request.results.begin(), request.results.end()}), job,
                  session.model.network);
}

Result<ReportReply> endStream(TrainingSession& session) {
  Job& job = session.job(Task::fit);
  return describe(HG_TRY(job.endStream()), job, session.model.network);
}

ReportReply cutShort(TrainingSession& session) {
  Job& job = session.job(Task::fit);
  return describe(job.cutShort(), job, session.model.network);
}

void endJob(TrainingSession& session, const JobRequest& request) {
  if (request.task == Task::fit) session.releaseFit();
  session.jobs.erase(request.task);
}

struct DescribeRequest : JobRequest {
  bool isNextStepBad = false;

  void declare(Fields& f) {
    JobRequest::declare(f);
    f.add("isNextStepBad", isNextStepBad);
  }
};

doctor::JobDescription describeJob(TrainingSession& session, const DescribeRequest& request) {
  return doctor::describeJob(session.model, session.job(request.task), request.isNextStepBad);
}

constexpr std::array kJobCommands{
    abi::command<beginJob>("beginJob"),       abi::command<adoptOptimizer>("adoptOptimizer"),
    abi::command<finishRun>("finishRun"),     abi::command<endStream>("endStream"),
    abi::command<cutShort>("cutShort"),       abi::command<endJob>("endJob"),
    abi::command<describeJob>("describeJob"),
};

}  // namespace

Result<> TrainingSession::begin(Task task, const Json& options, bool streamed) {
  jobs.insert_or_assign(task, HG_TRY(Job::create(task, model, options, streamed)));
  if (task != Task::learn) return {};
  std::optional<FitRecord> fit = std::exchange(model.state.fit, {});
  beforeLearning = model.state;
  model.state.fit = std::move(fit);
  return {};
}

abi::Commands abi::jobCommands() { return kJobCommands; }

}  // namespace hg
