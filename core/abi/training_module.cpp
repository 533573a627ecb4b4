// The commands of the training module. Each instance of it serves one model; src/engine/core.ts is the other side.
#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "abi/abi.h"
#include "compile/compile.h"
#include "formats/model_file.h"
#include "train/job.h"

namespace hg {
namespace {

using abi::Message;
using abi::toBlob;

constexpr std::array<std::string_view, 3> kTaskNames{"fit", "evaluate", "predict"};

struct Session {
  Model model;
  Target target;
  /// The job of each task. The host runs one of each at a time.
  std::map<std::string, Job> jobs;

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
  Json offsets = Json::array();
  if (request.blobs.empty()) {
    session.model = {HG_TRY(parseNetwork(request.json["spec"])),
                     static_cast<uint64_t>(request.json["entropy"].number())};
  } else {
    ModelFile file = HG_TRY(readModelHeader(request.blobs[0], static_cast<int64_t>(request.json["size"].number())));
    session.model = std::move(file.model);
    for (const safetensors::Entry& entry : file.tensors) offsets.push(entry.offset);
  }
  session.model.seed = settings.seed.value_or(session.model.seed);
  return Message{
      Json::object({{"backend", settings.backend}, {"spec", session.model.network.spec}, {"offsets", offsets}})};
}

/// Learns the device, and lists the tensors that the model keeps on it.
Result<Message> attach(Session& session, const Message& request) {
  session.target = HG_TRY(parseTarget(request.json["target"]));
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

Result<Message> fileHeader(Session& session, const Message& /*request*/) {
  return Message{{}, {writeModelHeader(session.model)}};
}

Result<Message> beginJob(Session& session, const Message& request) {
  const Model& model = session.model;
  const std::string& name = request.json["task"].string();
  const auto task = static_cast<Task>(std::ranges::find(kTaskNames, name) - kTaskNames.begin());
  Job job = HG_TRY(Job::create(task, model, request.json, session.target));
  const Step& step = job.step();
  Json reply = Json::object({{"program", step.key()},
                             {"totalSteps", job.totalSteps()},
                             {"output", model.network.output},
                             {"x", HG_TRY(session.describe(step.x))},
                             {"y", HG_TRY(session.describe(step.y))},
                             {"slots", Json::array()},
                             {"keepsSlots", step.optimizer && model.continuesWith(*step.optimizer)}});
  if (step.optimizer) reply.set("slots", HG_TRY(session.describe(slotSources(model.network, *step.optimizer))));
  session.jobs.insert_or_assign(name, std::move(job));
  return Message{std::move(reply)};
}

Result<Message> scan(Session& session, const Message& request) {
  Job& job = session.jobOf(request);
  const int firstRow = request.json["firstRow"].integer();
  HG_TRY(request.json["tensor"].string() == "x" ? job.scanInputs(request.blobs[0], firstRow)
                                                : job.scanTargets(session.model.network, request.blobs[0], firstRow));
  return Message{};
}

Result<Message> compileStep(Session& session, const Message& request) {
  Graph graph;
  buildStep(graph, session.model.network, session.jobOf(request).step());
  Program program = HG_TRY(compile(graph, session.target));
  return Message{toJson(program), {std::move(program.module)}};
}

Result<Message> adoptOptimizer(Session& session, const Message& request) {
  if (const auto& optimizer = session.jobOf(request).step().optimizer) session.model.adopt(*optimizer);
  return Message{};
}

Result<Message> planRun(Session& session, const Message& request) {
  const Run run = session.jobOf(request).plan(session.model, request.json["msPerStep"].number());
  return Message{Json::object({{"steps", run.steps},
                               {"examples", run.examples},
                               {"tables", std::vector{kRowsTable, kSharesTable, kScalarsTable}},
                               {"result", kResult}}),
                 {toBlob(run.rows), toBlob(run.shares), toBlob(run.scalars)}};
}

/// JSON has no NaN or infinity, so the loss travels as text.
Json toJson(const Tally& tally, const Loss& loss) {
  Json json = Json::object({{"loss", cat(tally.loss / tally.examples)}});
  if (loss.correct != nullptr) json.set("accuracy", tally.correct / tally.examples);
  return json;
}

Result<Message> finishRun(Session& session, const Message& request) {
  const Loss& loss = *session.model.network.loss;
  const Report report = session.jobOf(request).finish(session.model, abi::fromBlob<float>(request.blobs[0]));
  Json reply = Json::object({{"epoch", report.epoch}, {"step", report.step}, {"run", toJson(report.run, loss)}});
  if (report.wholeEpoch) reply.set("wholeEpoch", toJson(*report.wholeEpoch, loss));
  return Message{std::move(reply)};
}

Result<Message> endJob(Session& session, const Message& request) {
  session.jobs.erase(request.json["task"].string());
  return Message{};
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
    Command{"beginJob", beginJob},
    Command{"scan", scan},
    Command{"compile", compileStep},
    Command{"adoptOptimizer", adoptOptimizer},
    Command{"planRun", planRun},
    Command{"finishRun", finishRun},
    Command{"endJob", endJob},
};

Result<Message> dispatch(std::string_view name, Message& request) {
  static Session session;
  const auto command = std::ranges::find(kCommands, name, &Command::name);
  require(command != kCommands.end(), "the host sends known commands");
  return command->run(session, request);
}

}  // namespace
}  // namespace hg

HG_EXPORT_MODULE(hg::dispatch)
