// The commands that give a job its data, compile its steps, and plan their batches.
#include <array>
#include <utility>

#include "abi/training/session.h"
#include "compile/compile.h"
#include "train/private_step.h"

namespace hg {
namespace {

using abi::Message;
using abi::toBlob;

Role roleOf(const Message& request) { return request.json["role"].string() == "main" ? Role::main : Role::validation; }

Result<Json> describePages(const TrainingSession& session, const Examples& examples) {
  return Json::object({{"x", HG_TRY(session.describe(examples.xPages))},
                       {"y", HG_TRY(session.describe(examples.yPages))},
                       {"scansInputs", examples.scansInputs(session.model.network)}});
}

Result<Message> supply(TrainingSession& session, const Message& request) {
  Job& job = session.jobOf(request);
  const Role role = roleOf(request);
  HG_TRY(job.locate(role, job.loader.supply(session.model.network, role, request.json["data"], session.target)));
  return Message{HG_TRY(describePages(session, job.loader.examples(role)))};
}

Result<Message> scan(TrainingSession& session, const Message& request) {
  Job& job = session.jobOf(request);
  const Role role = roleOf(request);
  HG_TRY(job.locate(role, job.loader.scan(session.model.network, role, request.json["tensor"].string(),
                                          request.blobs[0], request.json["firstRow"].integer())));
  return Message{};
}

Json describeSweep(const Job& job, const ModelGraph& network, Role role) {
  Json results = Json::array();
  for (const Source& result : job.loader.step(role).results(network)) {
    results.push(Json::object({{"name", result.name}, {"shape", result.shape}}));
  }
  const auto nameOf = [](Role each) { return each == Role::main ? "main" : "validation"; };
  return Json::object({{"role", nameOf(role)},
                       {"isPrivate", job.loader.step(role).isPrivate()},
                       {"holder", nameOf(job.loader.holderOf(role))},
                       {"program", job.loader.step(role).key(network)},
                       {"results", results},
                       {"reported", job.loader.step(role).logs() ? results.items().size() : 0}});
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
  HG_TRY(job.loader.relocate(session.model, session.target));
  return Message{Json::object({{"main", HG_TRY(describePages(session, job.loader.examples(Role::main)))},
                               {"validation", HG_TRY(describePages(session, job.loader.examples(Role::validation)))},
                               {"sweeps", describeSweeps(job, session.model.network)}})};
}

Result<Message> stage(TrainingSession& session, const Message& request) {
  const Model& model = session.model;
  Job& job = session.jobOf(request);
  HG_TRY(job.stage(model));
  Json reply = Json::object({{"next", kNextNames[static_cast<size_t>(job.next())]},
                             {"rows", job.loader.examples(Role::main).rows()},
                             {"sweeps", describeSweeps(job, model.network)}});
  if (const auto& sweep = job.loader.privateSweep()) {
    reply.set("sampling", Json::object({{"rows", job.loader.examples(Role::main).rows()},
                                        {"sampleRate", sweep->sampleRate()},
                                        {"stepsPerEpoch", sweep->stepsPerEpoch()},
                                        {"totalSteps", job.totalSteps()},
                                        {"isTrained", model.state.epochs > 0}}));
  }
  if (const auto& optimizer = job.loader.step().optimizer) {
    reply.set("slots", HG_TRY(session.describe(slotSources(model.network, *optimizer))));
    reply.set("keepsSlots", model.state.continuesWith(*optimizer));
    reply.set("corrects", job.loader.step().corrects);
  }
  return Message{std::move(reply)};
}

Result<Message> compileStep(TrainingSession& session, const Message& request) {
  Graph graph;
  const Step& step = session.jobOf(request).loader.step(roleOf(request));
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

std::vector<std::string> tableNames() { return {kRowsTable, kSharesTable, kScalarsTable, kKeysTable}; }

Message toMessage(const Run& run) {
  return {Json::object({{"steps", run.steps}, {"examples", run.examples}, {"tables", tableNames()}}),
          {toBlob(run.rows), toBlob(run.shares), toBlob(run.scalars), toBlob(run.keys)}};
}

Result<Message> planRun(TrainingSession& session, const Message& request) {
  Job& job = session.jobOf(request);
  const double pace = request.json["msPerStep"].number();
  return toMessage(request.json["isDryRun"].boolean() ? job.planDryRun(session.model, pace)
                                                      : job.plan(session.model, pace));
}

Result<Message> planPrivately(TrainingSession& session, const Message& request) {
  const Json& json = request.json;
  return Message{session.jobOf(request).planPrivately(session.model, json["msPerStep"].number(),
                                                      json["mostSteps"].integer(), json["noiseMultiplier"].number(),
                                                      json["isDryRun"].boolean())};
}

Result<Message> drawPasses(TrainingSession& session, const Message& request) {
  const Passes passes = session.jobOf(request).loader.draw(session.model.network);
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

constexpr std::array kDataCommands{
    abi::command<supply>("supply"),
    abi::command<scan>("scan"),
    abi::command<stage>("stage"),
    abi::command<compileStep>("compile"),
    abi::command<relocate>("relocate"),
    abi::command<planRun>("planRun"),
    abi::command<planPrivately>("planPrivately"),
    abi::command<drawPasses>("drawPasses"),
};

}  // namespace

abi::Commands abi::dataCommands() { return kDataCommands; }

}  // namespace hg
