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

Result<Json> describeTensors(const TrainingSession& session, const Examples& examples) {
  Json tensors = Json::array();
  for (const DataTensor& tensor : examples.tensors) {
    Json shards = Json::array();
    for (const Shard& shard : tensor.shards) {
      Json json = HG_TRY(session.describe(shard.source));
      json.set("firstRow", shard.firstRow);
      json.set("rows", shard.rows);
      shards.push(std::move(json));
    }
    tensors.push(Json::object({{"path", tensor.path}, {"needsScan", tensor.needsScan}, {"shards", shards}}));
  }
  return tensors;
}

Result<Message> supply(TrainingSession& session, const Message& request) {
  Job& job = session.jobOf(request);
  const Role role = roleOf(request);
  HG_TRY(job.locate(role, job.loader.supply(session.model.network, role, request.json["data"], session.target)));
  return Message{HG_TRY(describeTensors(session, job.loader.examples(role)))};
}

Result<Message> scan(TrainingSession& session, const Message& request) {
  Job& job = session.jobOf(request);
  const Role role = roleOf(request);
  HG_TRY(job.locate(role, job.loader.scan(session.model.network, role, request.json["tensor"].integer(),
                                          request.blobs[0], request.json["firstRow"].integer())));
  return Message{};
}

Json describeStep(const Job& job, const ModelGraph& network, Role role) {
  const auto nameOf = [](Role each) { return each == Role::main ? "main" : "validation"; };
  return Json::object({{"role", nameOf(role)},
                       {"isPrivate", job.loader.step(role).isPrivate()},
                       {"holder", nameOf(job.loader.holderOf(role))},
                       {"program", job.loader.programKey(network, role)},
                       {"results", writeJson(job.loader.step(role).results(job.loader.running(network)))}});
}

Json describeSteps(const Job& job, const ModelGraph& network) {
  Json steps = Json::array();
  steps.push(describeStep(job, network, Role::main));
  if (job.settings().validates) steps.push(describeStep(job, network, Role::validation));
  return steps;
}

/// Lays a staged job out for the device that was attached last.
Result<Message> relocate(TrainingSession& session, const Message& request) {
  Job& job = session.jobOf(request);
  HG_TRY(job.loader.relocate(session.model, session.target));
  return Message{Json::object({{"main", HG_TRY(describeTensors(session, job.loader.examples(Role::main)))},
                               {"validation", HG_TRY(describeTensors(session, job.loader.examples(Role::validation)))},
                               {"steps", describeSteps(job, session.model.network)}})};
}

Result<Message> stage(TrainingSession& session, const Message& request) {
  const Model& model = session.model;
  Job& job = session.jobOf(request);
  HG_TRY(job.stage(model));
  Json reply = Json::object({{"next", kNextNames[static_cast<size_t>(job.next())]},
                             {"rows", job.loader.examples(Role::main).rows},
                             {"steps", describeSteps(job, model.network)}});
  if (const auto& sampler = job.loader.privateSampler()) {
    reply.set("sampling", Json::object({{"rows", job.loader.examples(Role::main).rows},
                                        {"sampleRate", sampler->sampleRate()},
                                        {"stepsPerEpoch", sampler->stepsPerEpoch()},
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
  const DataLoader& loader = session.jobOf(request).loader;
  const Step& step = loader.step(roleOf(request));
  Target target = session.target;
  // Half floats need one scale for the whole batch, and would round gradients after their norms were taken.
  if (step.isPrivate()) target.halfStorage = false;
  buildStep(graph, loader.running(session.model.network), step, target.halfStorage);
  ScheduleChoices choices{.otherwise = session.experimental.schedule, .listings = request.json["listings"].boolean()};
  const Json& schedules = request.json["schedules"];
  for (size_t i = 0; session.tunes && i < schedules.keys().size(); ++i) {
    choices.chosen[schedules.keys()[i]] = schedules.items()[i].integer();
  }
  Program program = HG_TRY(compile(graph, target, choices));
  return Message{toJson(program), {std::move(program.module)}};
}

Message toMessage(const Run& run, const ByName<std::vector<float>>& tables) {
  Message reply;
  Json names = Json::array();
  for (const auto& [name, values] : tables) {
    names.push(name);
    reply.blobs.push_back(toBlob(values));
  }
  reply.json = Json::object({{"steps", run.steps}, {"examples", run.examples}, {"tables", names}});
  return reply;
}

Result<Message> planRun(TrainingSession& session, const Message& request) {
  Job& job = session.jobOf(request);
  const double pace = request.json["msPerStep"].number();
  Run run = request.json["isDryRun"].boolean() ? job.planDryRun(session.model, pace) : job.plan(session.model, pace);
  return toMessage(run, run.takeTables());
}

Result<Message> planPrivately(TrainingSession& session, const Message& request) {
  const Json& json = request.json;
  return Message{session.jobOf(request).planPrivately(session.model, json["msPerStep"].number(),
                                                      json["mostSteps"].integer(), json["noiseMultiplier"].number(),
                                                      json["isDryRun"].boolean())};
}

Result<Message> drawPasses(TrainingSession& session, const Message& request) {
  DataLoader& loader = session.jobOf(request).loader;
  Passes passes = loader.draw(session.model.network);
  ByName<std::vector<float>> tables = passes.run.takeTables();
  const std::vector<Source> weights = trainableSources(session.model.network);
  for (size_t i = 0; i < passes.noise.size(); ++i)
    tables.emplace_back(kNoisySumPrefix + weights[i].name, passes.noise[i]);
  if (passes.opensRun) tables.emplace_back(kLog, std::vector<float>(loader.step().logColumns()));
  Message reply = toMessage(passes.run, tables);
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
