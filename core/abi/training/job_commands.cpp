// The commands that take a job through its data.
#include <algorithm>
#include <array>
#include <utility>

#include "abi/training/session.h"
#include "compile/compile.h"
#include "train/diagnostics/chart.h"
#include "train/metrics.h"
#include "train/private_step.h"

namespace hg {
namespace {

using abi::Message;
using abi::toBlob;

constexpr std::array kNextNames{"run", "validate", "data", "done"};

Role roleOf(const Message& request) { return request.json["role"].string() == "main" ? Role::main : Role::validation; }

Result<Message> bookmark(TrainingSession& session, const Message& request) {
  return Message{session.jobOf(request).bookmark()};
}

Result<Message> seek(TrainingSession& session, const Message& request) {
  Job& job = session.jobOf(request);
  HG_TRY(job.seek(session.model, request.json["bookmark"]));
  return Message{kNextNames[static_cast<size_t>(job.next())]};
}

Result<Message> beginJob(TrainingSession& session, const Message& request) {
  const std::string& name = request.json["task"].string();
  const auto task = static_cast<Task>(std::ranges::find(kTaskNames, name) - kTaskNames.begin());
  session.jobs.insert_or_assign(
      name, HG_TRY(Job::create(task, session.model, request.json["options"], request.json["streamed"].boolean())));
  if (task == Task::learn) session.beforeLearning = {session.model.step, session.model.epochs};
  return Message{};
}

/// The host has put back the tensors that the latest learn() changed.
Result<Message> undoLearning(TrainingSession& session, const Message& /*request*/) {
  session.model.step = session.beforeLearning.step;
  session.model.epochs = session.beforeLearning.epochs;
  return Message{};
}

Result<Json> describePages(const TrainingSession& session, const Examples& examples) {
  return Json::object({{"x", HG_TRY(session.describe(examples.xPages))},
                       {"y", HG_TRY(session.describe(examples.yPages))},
                       {"scansInputs", examples.scansInputs(session.model.network)}});
}

Result<Message> supply(TrainingSession& session, const Message& request) {
  Job& job = session.jobOf(request);
  HG_TRY(job.supply(session.model.network, roleOf(request), request.json["data"], session.target));
  return Message{HG_TRY(describePages(session, job.examples(roleOf(request))))};
}

Result<Message> scan(TrainingSession& session, const Message& request) {
  HG_TRY(session.jobOf(request).scan(session.model.network, roleOf(request), request.json["tensor"].string(),
                                     request.blobs[0], request.json["firstRow"].integer()));
  return Message{};
}

Json describeSweep(const Job& job, const ModelGraph& network, Role role) {
  Json results = Json::array();
  for (const Source& result : job.step(role).results(network)) {
    results.push(Json::object({{"name", result.name}, {"shape", result.shape}}));
  }
  const auto nameOf = [](Role each) { return each == Role::main ? "main" : "validation"; };
  return Json::object({{"role", nameOf(role)},
                       {"isPrivate", job.step(role).isPrivate()},
                       {"holder", nameOf(job.holderOf(role))},
                       {"program", job.step(role).key(network)},
                       {"results", results},
                       {"reported", job.step(role).logs() ? results.items().size() : 0}});
}

Json describeSweeps(const Job& job, const ModelGraph& network) {
  Json sweeps = Json::array();
  sweeps.push(describeSweep(job, network, Role::main));
  if (job.settings().validates) sweeps.push(describeSweep(job, network, Role::validation));
  return sweeps;
}

/// Lays a staged job out for the device that was attached last.
Result<Message> relocate(TrainingSession& session, const Message& request) {
  Job& job = session.jobOf(request);
  HG_TRY(job.relocate(session.model, session.target));
  return Message{Json::object({{"main", HG_TRY(describePages(session, job.examples(Role::main)))},
                               {"validation", HG_TRY(describePages(session, job.examples(Role::validation)))},
                               {"sweeps", describeSweeps(job, session.model.network)}})};
}

Result<Message> stage(TrainingSession& session, const Message& request) {
  const Model& model = session.model;
  Job& job = session.jobOf(request);
  HG_TRY(job.stage(model));
  Json reply = Json::object({{"next", kNextNames[static_cast<size_t>(job.next())]},
                             {"rows", job.examples(Role::main).rows()},
                             {"sweeps", describeSweeps(job, model.network)}});
  if (const auto& sweep = job.privateSweep()) {
    reply.set("sampling", Json::object({{"rows", job.examples(Role::main).rows()},
                                        {"sampleRate", sweep->sampleRate()},
                                        {"stepsPerEpoch", sweep->stepsPerEpoch()},
                                        {"totalSteps", job.totalSteps()},
                                        {"isTrained", model.epochs > 0}}));
  }
  if (const auto& optimizer = job.step().optimizer) {
    reply.set("slots", HG_TRY(session.describe(slotSources(model.network, *optimizer))));
    reply.set("keepsSlots", model.continuesWith(*optimizer));
    reply.set("corrects", job.step().corrects);
  }
  return Message{std::move(reply)};
}

Result<Message> compileStep(TrainingSession& session, const Message& request) {
  Graph graph;
  const Step& step = session.jobOf(request).step(roleOf(request));
  Target target = session.target;
  // Half floats need one scale for the whole batch, and would round gradients after their norms were taken.
  if (step.isPrivate()) target.halfStorage = false;
  buildStep(graph, session.model.network, step, target.halfStorage);
  ScheduleChoices choices{.otherwise = session.experimental.schedule, .listings = request.json["listings"].boolean()};
  const Json& schedules = request.json["schedules"];
  for (size_t i = 0; session.tunes && i < schedules.keys().size(); ++i) {
    choices.chosen[schedules.keys()[i]] = schedules.items()[i].integer();
  }
  Program program = HG_TRY(compile(graph, target, choices));
  return Message{toJson(program), {std::move(program.module)}};
}

Result<Message> adoptOptimizer(TrainingSession& session, const Message& request) {
  session.jobOf(request).adopt(session.model);
  return Message{};
}

std::vector<std::string> tableNames() { return {kRowsTable, kSharesTable, kScalarsTable, kKeysTable}; }

Message toMessage(const Run& run) {
  return {Json::object({{"steps", run.steps}, {"examples", run.examples}, {"tables", tableNames()}}),
          {toBlob(run.rows), toBlob(run.shares), toBlob(run.scalars), toBlob(run.keys)}};
}

Result<Message> planRun(TrainingSession& session, const Message& request) {
  Job& job = session.jobOf(request);
  const double pace = request.json["msPerStep"].number();
  return toMessage(request.json["rehearses"].boolean() ? job.rehearse(session.model, pace)
                                                       : job.plan(session.model, pace));
}

Result<Message> planPrivately(TrainingSession& session, const Message& request) {
  const Json& json = request.json;
  return Message{session.jobOf(request).planPrivately(session.model, json["msPerStep"].number(),
                                                      json["mostSteps"].integer(), json["noiseMultiplier"].number(),
                                                      json["rehearses"].boolean())};
}

Result<Message> drawPasses(TrainingSession& session, const Message& request) {
  const Passes passes = session.jobOf(request).draw(session.model);
  std::vector<std::string> tables = tableNames();
  Message reply = toMessage(passes.run);
  const std::vector<Source> weights = trainableSources(session.model.network);
  for (size_t i = 0; i < passes.noise.size(); ++i) {
    tables.push_back(kNoisySumPrefix + weights[i].name);
    reply.blobs.push_back(toBlob(passes.noise[i]));
  }
  if (passes.opensRun) {
    tables.emplace_back(kLog);
    reply.blobs.emplace_back(kLogColumns * sizeof(float));
  }
  reply.json.set("tables", tables);
  reply.json.set("hasMore", !passes.endsRun);
  return reply;
}

Json withMetrics(Json json, const Tally& tally, const Loss& loss) {
  json.set("loss", figure(tally.loss()));
  if (loss.correct != nullptr) json.set("accuracy", tally.accuracy());
  return json;
}

/// The `Report` of src/engine/core.ts.
Message toMessage(const Report& report, const Job& job, const Loss& loss) {
  Json reply = Json::object({{"next", kNextNames[static_cast<size_t>(job.next())]}});
  if (!job.monitor().isCalm()) reply.set("isWild", true);
  if (job.settings().isWatched && !job.monitor().symptoms().keys().empty())
    reply.set("symptoms", job.monitor().symptoms());
  if (const auto& progress = report.progress) {
    const Json position = Json::object({{"epoch", progress->epoch},
                                        {"step", progress->step},
                                        {"totalSteps", job.settings().streamed ? Json("Infinity") : job.totalSteps()},
                                        {"learningRate", progress->learningRate}});
    reply.set("progress", withMetrics(position, progress->tally, loss));
  }
  if (const auto& epoch = report.epoch) {
    Json metrics = withMetrics(Json::object(), epoch->tally, loss);
    if (epoch->validation) metrics.set("validation", withMetrics(Json::object(), *epoch->validation, loss));
    if (job.settings().details) job.addDetailsTo(metrics, loss);
    reply.set("epoch", Json::object({{"number", epoch->epoch},
                                     {"metrics", metrics},
                                     {"best", job.bestEpoch()},
                                     {"keepWeights", epoch->keepWeights},
                                     {"restoreWeights", epoch->restoreWeights}}));
  }
  return Message{std::move(reply)};
}

Result<Message> finishRun(TrainingSession& session, const Message& request) {
  Job& job = session.jobOf(request);
  const auto floats = [&](size_t i) {
    return i < request.blobs.size() ? abi::fromBlob<float>(request.blobs[i]) : std::vector<float>();
  };
  return toMessage(job.finish(session.model, floats(0), floats(1)), job, session.model.network.outputs[0].loss);
}

Result<Message> endStream(TrainingSession& session, const Message& request) {
  Job& job = session.jobOf(request);
  return toMessage(HG_TRY(job.endStream()), job, session.model.network.outputs[0].loss);
}

Result<Message> cutShort(TrainingSession& session, const Message& request) {
  Job& job = session.jobOf(request);
  return toMessage(job.cutShort(), job, session.model.network.outputs[0].loss);
}

Result<Message> endJob(TrainingSession& session, const Message& request) {
  session.jobs.erase(request.json["task"].string());
  return Message{};
}

Result<Message> chart(TrainingSession& session, const Message& request) {
  return chartOf(session.model, session.jobOf(request), request.json["nextBatch"].boolean());
}

constexpr std::array kJobCommands{
    TrainingCommand{"bookmark", bookmark},
    TrainingCommand{"seek", seek},
    TrainingCommand{"beginJob", beginJob},
    TrainingCommand{"undoLearning", undoLearning},
    TrainingCommand{"supply", supply},
    TrainingCommand{"scan", scan},
    TrainingCommand{"stage", stage},
    TrainingCommand{"compile", compileStep},
    TrainingCommand{"adoptOptimizer", adoptOptimizer},
    TrainingCommand{"planRun", planRun},
    TrainingCommand{"finishRun", finishRun},
    TrainingCommand{"endStream", endStream},
    TrainingCommand{"endJob", endJob},
    TrainingCommand{"relocate", relocate},
    TrainingCommand{"chart", chart},
    TrainingCommand{"planPrivately", planPrivately},
    TrainingCommand{"drawPasses", drawPasses},
    TrainingCommand{"cutShort", cutShort},
};

}  // namespace

std::span<const TrainingCommand> jobCommands() { return kJobCommands; }

}  // namespace hg
