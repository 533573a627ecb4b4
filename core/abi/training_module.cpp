// The commands of the training module. Each instance of it serves one model; src/engine/core.ts is the other side.
#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "abi/abi.h"
#include "abi/self_test.h"
#include "base/crc.h"
#include "compile/compile.h"
#include "doctor/chart.h"
#include "formats/model_file.h"
#include "train/choice.h"
#include "train/freeze.h"
#include "train/job.h"
#include "train/metrics.h"
#include "tune/tuner.h"

namespace hg {
namespace {

using abi::Message;
using abi::toBlob;

constexpr std::array kNextNames{"run", "validate", "data", "done"};

struct Session {
  Model model;
  Target target;
  Experimental experimental;
  bool tunes = false;
  /// The job of each task. The host runs one of each at a time.
  std::map<std::string, Job> jobs;
  /// The core's half of the last snapshot. It has a position if it was taken during a fit.
  Model keptModel;
  std::optional<Position> keptPosition;
  /// The snapshot before that, for when a later step shows that the last one was spoilt already.
  Model earlierModel;
  std::optional<Position> earlierPosition;

  Job& jobOf(const Message& request) {
    const auto found = jobs.find(request.json["task"].string());
    require(found != jobs.end(), "a job is begun before it is used");
    return found->second;
  }

  Result<Json> describe(const Source& source) const {
    return Json::object(
        {{"name", source.name}, {"shape", source.shape}, {"layout", toJson(HG_TRY(layoutOf(source, target)))}});
  }

  Result<Json> describe(const std::vector<Source>& sources) const {
    Json list = Json::array();
    for (const Source& source : sources) list.push(HG_TRY(describe(source)));
    return list;
  }

  Result<Json> describe(const std::vector<Page>& pages) const {
    Json list = Json::array();
    for (const Page& page : pages) {
      Json json = HG_TRY(describe(page.source));
      json.set("firstRow", page.firstRow);
      json.set("rows", page.rows);
      list.push(std::move(json));
    }
    return list;
  }
};

/// Takes a new model from a spec, or from the start of a file if there is a blob.
Result<Message> open(Session& session, const Message& request) {
  const ModelSettings settings = HG_TRY(parseModelSettings(request.json["options"]));
  session.experimental = settings.experimental;
  session.tunes = settings.tunes;
  Json saved = Json::object();
  if (request.blobs.empty()) {
    session.model = {HG_TRY(parseNetwork(request.json["spec"])),
                     static_cast<uint64_t>(request.json["entropy"].number())};
  } else {
    ModelFile file = HG_TRY(readModelHeader(request.blobs[0], static_cast<int64_t>(request.json["size"].number())));
    session.model = std::move(file.model);
    saved = describeContents(file);
  }
  session.model.seed = settings.seed.value_or(session.model.seed);
  return Message{Json::object({{"backend", settings.backend},
                               {"half", settings.half},
                               {"spec", session.model.network.spec},
                               {"outputs", labelCount(session.model.network)},
                               {"saved", saved}})};
}

/// Learns the device, and lists the tensors that the model keeps on it.
Result<Message> attach(Session& session, const Message& request) {
  session.target = HG_TRY(parseTarget(request.json["target"]));
  session.target.fusion = session.experimental.fusion;
  session.target.packing = session.experimental.packing;
  session.target.tiling = session.experimental.tiling;
  return Message{Json::object({{"tensors", HG_TRY(session.describe(stateSources(session.model)))},
                               {"weights", session.model.network.weights.size()}})};
}

Result<Message> initialize(Session& session, const Message& request) {
  const int position = request.json["position"].integer();
  Message reply;
  reply.blobs.push_back(toBlob(initialValues(session.model.network.weights[position], session.model.seed, position)));
  return reply;
}

Result<Message> checkWeightShapes(Session& session, const Message& request) {
  HG_TRY(checkWeights(session.model.network, request.json["weights"]));
  return Message{};
}

Result<Message> checkValues(Session& /*session*/, const Message& request) {
  const Json& json = request.json;
  HG_TRY(checkFinite(request.blobs[0], json["first"].integer(), json["columns"].integer(), json["place"].string(),
                     json["code"].string()));
  return Message{};
}

Result<Message> fileHeader(Session& session, const Message& request) {
  const Json& json = request.json;
  const auto crc = static_cast<uint32_t>(json["crc"].number());
  return Message{{}, {writeModelHeader(session.model, json["notes"], crc, json["hasBest"].boolean())}};
}

Result<Message> checksum(Session& /*session*/, const Message& request) {
  return Message{crc32(request.blobs[0], static_cast<uint32_t>(request.json["crc"].number()))};
}

Result<Message> bookmark(Session& session, const Message& request) {
  return Message{session.jobOf(request).bookmark()};
}

Result<Message> seek(Session& session, const Message& request) {
  Job& job = session.jobOf(request);
  HG_TRY(job.seek(session.model, request.json["bookmark"]));
  return Message{kNextNames[static_cast<size_t>(job.next())]};
}

Result<Message> summary(Session& session, const Message& /*request*/) {
  return Message{summarize(session.model.network)};
}

Result<Message> setLearningRate(Session& session, const Message& request) {
  Options options(request.json, "setLearningRate", "invalidOption");
  const double rate = options.number("rate", Range::nonNegative());
  HG_TRY(options.finish());
  if (!session.model.optimizer && session.jobs.empty()) {
    return options.refuse("the model has no optimiser yet; give the first rate to fit, as optimizer.learningRate");
  }
  if (session.model.optimizer) session.model.optimizer->setLearningRate(rate);
  for (auto& [task, job] : session.jobs) job.setLearningRate(rate);
  // A rollback within a fit repeats steps, but undoes no wish of the caller's.
  if (session.keptPosition && session.keptModel.optimizer) session.keptModel.optimizer->setLearningRate(rate);
  return Message{};
}

/// The host calls it twice: to learn which slots it needs, and with `commit` once it has them.
Result<Message> setTrainable(Session& session, const Message& request) {
  Model next = HG_TRY(withTrainable(session.model, request.json["changes"]));
  const std::vector<Source> slots = next.optimizer ? slotSources(next.network, *next.optimizer) : std::vector<Source>{};
  Message reply{Json::object({{"spec", next.network.spec},
                              {"slots", HG_TRY(session.describe(slots))},
                              {"keepsSlots", next.step == session.model.step}})};
  if (request.json["commit"].boolean()) session.model = std::move(next);
  return reply;
}

/// The host has zeroed the optimiser's state.
Result<Message> restartOptimizer(Session& session, const Message& /*request*/) {
  session.model.step = 0;
  return Message{};
}

Role roleOf(const Message& request) { return request.json["role"].string() == "main" ? Role::main : Role::validation; }

Result<Message> beginJob(Session& session, const Message& request) {
  const std::string& name = request.json["task"].string();
  const auto task = static_cast<Task>(std::ranges::find(kTaskNames, name) - kTaskNames.begin());
  session.jobs.insert_or_assign(
      name, HG_TRY(Job::create(task, session.model, request.json["options"], request.json["streamed"].boolean())));
  return Message{};
}

Result<Json> describePages(const Session& session, const Examples& examples) {
  return Json::object({{"x", HG_TRY(session.describe(examples.xPages))},
                       {"y", HG_TRY(session.describe(examples.yPages))},
                       {"scansInputs", examples.scansInputs(session.model.network)}});
}

Result<Message> supply(Session& session, const Message& request) {
  Job& job = session.jobOf(request);
  HG_TRY(job.supply(session.model.network, roleOf(request), request.json["data"], session.target));
  return Message{HG_TRY(describePages(session, job.examples(roleOf(request))))};
}

Result<Message> scan(Session& session, const Message& request) {
  HG_TRY(session.jobOf(request).scan(session.model.network, roleOf(request), request.json["tensor"].string(),
                                     request.blobs[0], request.json["firstRow"].integer()));
  return Message{};
}

Json describeSweep(const Job& job, const Network& network, Role role) {
  Json results = Json::array();
  for (const Source& result : job.step(role).results(network)) {
    results.push(Json::object({{"name", result.name}, {"shape", result.shape}}));
  }
  const auto nameOf = [](Role each) { return each == Role::main ? "main" : "validation"; };
  return Json::object({{"role", nameOf(role)},
                       {"holder", nameOf(job.holderOf(role))},
                       {"program", job.step(role).key(network)},
                       {"results", results},
                       {"reported", job.step(role).logs() ? results.items().size() : 0}});
}

Json describeSweeps(const Job& job, const Network& network) {
  Json sweeps = Json::array();
  sweeps.push(describeSweep(job, network, Role::main));
  if (job.settings().validates) sweeps.push(describeSweep(job, network, Role::validation));
  return sweeps;
}

/// Lays a staged job out for the device that was attached last.
Result<Message> relocate(Session& session, const Message& request) {
  Job& job = session.jobOf(request);
  HG_TRY(job.relocate(session.model, session.target));
  return Message{Json::object({{"main", HG_TRY(describePages(session, job.examples(Role::main)))},
                               {"validation", HG_TRY(describePages(session, job.examples(Role::validation)))},
                               {"sweeps", describeSweeps(job, session.model.network)}})};
}

Result<Message> stage(Session& session, const Message& request) {
  const Model& model = session.model;
  Job& job = session.jobOf(request);
  HG_TRY(job.stage(model));
  Json reply = Json::object({{"next", kNextNames[static_cast<size_t>(job.next())]},
                             {"rows", job.examples(Role::main).rows()},
                             {"sweeps", describeSweeps(job, model.network)}});
  if (const auto& optimizer = job.step().optimizer) {
    reply.set("slots", HG_TRY(session.describe(slotSources(model.network, *optimizer))));
    reply.set("keepsSlots", model.continuesWith(*optimizer));
  }
  return Message{std::move(reply)};
}

Result<Message> compileStep(Session& session, const Message& request) {
  Graph graph;
  buildStep(graph, session.model.network, session.jobOf(request).step(roleOf(request)), session.target.halfStorage);
  ScheduleChoices choices{.otherwise = session.experimental.schedule, .listings = request.json["listings"].boolean()};
  const Json& schedules = request.json["schedules"];
  for (size_t i = 0; session.tunes && i < schedules.keys().size(); ++i) {
    choices.chosen[schedules.keys()[i]] = schedules.items()[i].integer();
  }
  Program program = HG_TRY(compile(graph, session.target, choices));
  return Message{toJson(program), {std::move(program.module)}};
}

Result<Message> shouldTuneNow(Session& session, const Message& request) {
  return Message{session.tunes && (session.experimental.tuneNow || shouldTune(request.json))};
}

Result<Message> planTuningNow(Session& session, const Message& request) {
  return Message{planTuning(request.json, session.experimental.tuneNow)};
}

Result<Message> pickSchedules(Session& /*session*/, const Message& request) {
  return Message{chooseSchedules(request.json)};
}

Result<Message> adoptOptimizer(Session& session, const Message& request) {
  session.jobOf(request).adopt(session.model);
  return Message{};
}

Result<Message> planRun(Session& session, const Message& request) {
  Job& job = session.jobOf(request);
  const double pace = request.json["msPerStep"].number();
  const Run run =
      request.json["rehearses"].boolean() ? job.rehearse(session.model, pace) : job.plan(session.model, pace);
  return Message{Json::object({{"steps", run.steps},
                               {"examples", run.examples},
                               {"tables", std::vector{kRowsTable, kSharesTable, kScalarsTable, kKeysTable}}}),
                 {toBlob(run.rows), toBlob(run.shares), toBlob(run.scalars), toBlob(run.keys)}};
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
  if (!job.monitor().symptoms().keys().empty()) reply.set("symptoms", job.monitor().symptoms());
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
    if (job.settings().details) addDetails(metrics, loss, job.predictions(), job.examples(Role::main).targets);
    reply.set("epoch", Json::object({{"number", epoch->epoch},
                                     {"metrics", metrics},
                                     {"best", job.bestEpoch()},
                                     {"keepWeights", epoch->keepWeights},
                                     {"restoreWeights", epoch->restoreWeights}}));
  }
  return Message{std::move(reply)};
}

Result<Message> finishRun(Session& session, const Message& request) {
  Job& job = session.jobOf(request);
  const auto floats = [&](size_t i) {
    return i < request.blobs.size() ? abi::fromBlob<float>(request.blobs[i]) : std::vector<float>();
  };
  return toMessage(job.finish(session.model, floats(0), floats(1)), job, session.model.network.loss);
}

Result<Message> endStream(Session& session, const Message& request) {
  Job& job = session.jobOf(request);
  return toMessage(HG_TRY(job.endStream()), job, session.model.network.loss);
}

Result<Message> endJob(Session& session, const Message& request) {
  session.jobs.erase(request.json["task"].string());
  return Message{};
}

Result<Message> keep(Session& session, const Message& request) {
  if (request.json["keepsEarlier"].boolean()) {
    session.earlierModel = session.keptModel;
    session.earlierPosition = session.keptPosition;
  }
  session.keptModel = session.model;
  session.keptPosition.reset();
  if (request.json["withFit"].boolean()) session.keptPosition = session.jobs.at("fit").position();
  return Message{};
}

Result<Message> rollBack(Session& session, const Message& request) {
  if (request.json["discardsLast"].boolean()) {
    // It has any rate that was set since.
    session.earlierModel.optimizer = session.keptModel.optimizer;
    session.keptModel = session.earlierModel;
    session.keptPosition = session.earlierPosition;
  }
  session.model = session.keptModel;
  const auto& position = session.keptPosition;
  if (position && request.json["withFit"].boolean()) session.jobs.at("fit").seek(session.model, *position);
  return Message{};
}

Result<Message> chart(Session& session, const Message& request) {
  return chartOf(session.model, session.jobOf(request), request.json["nextBatch"].boolean());
}

Result<Message> budgetTrial(Session& session, const Message& request) {
  const Job& job = session.jobOf(request);
  const Json& json = request.json;
  return Message{trialBudget({json["msPerStep"].number(), static_cast<int64_t>(json["steps"].number()),
                              job.totalSteps(), job.settings().epochs, json["isLastChance"].boolean()})};
}

Result<Message> comparePaces(Session& /*session*/, const Message& request) {
  return Message{displaces(request.json["msPerStep"].number(), request.json["best"].number())};
}

Result<Message> routePrediction(Session& session, const Message& request) {
  const Json& json = request.json;
  return Message{predictsOnWasm(session.model.network, json["rows"].number(), json["keepsChanging"].boolean(),
                                {json["gpu"].number(), json["wasm"].number(), json["copy"].number()})};
}

struct Command {
  std::string_view name;
  Result<Message> (*run)(Session& session, const Message& request);
};

constexpr std::array kCommands{
    Command{"open", open},
    Command{"attach", attach},
    Command{"initialize", initialize},
    Command{"checkWeights", checkWeightShapes},
    Command{"checkValues", checkValues},
    Command{"fileHeader", fileHeader},
    Command{"checksum", checksum},
    Command{"bookmark", bookmark},
    Command{"seek", seek},
    Command{"summary", summary},
    Command{"setLearningRate", setLearningRate},
    Command{"setTrainable", setTrainable},
    Command{"restartOptimizer", restartOptimizer},
    Command{"beginJob", beginJob},
    Command{"supply", supply},
    Command{"scan", scan},
    Command{"stage", stage},
    Command{"compile", compileStep},
    Command{"shouldTune", shouldTuneNow},
    Command{"planTuning", planTuningNow},
    Command{"chooseSchedules", pickSchedules},
    Command{"adoptOptimizer", adoptOptimizer},
    Command{"planRun", planRun},
    Command{"finishRun", finishRun},
    Command{"endStream", endStream},
    Command{"endJob", endJob},
    Command{"relocate", relocate},
    Command{"keep", keep},
    Command{"rollBack", rollBack},
    Command{"chart", chart},
    Command{"trialBudget", budgetTrial},
    Command{"displaces", comparePaces},
    Command{"predictsOnWasm", routePrediction},
};

Result<Message> dispatch(std::string_view name, Message& request) {
  static Session session;
  if (name == "selfTest") return abi::compileSelfTest(request);
  const auto command = std::ranges::find(kCommands, name, &Command::name);
  require(command != kCommands.end(), "the host sends known commands");
  return command->run(session, request);
}

}  // namespace
}  // namespace hg

HG_EXPORT_MODULE(hg::dispatch)
