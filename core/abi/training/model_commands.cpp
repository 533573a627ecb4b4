// The commands that make, change and save a model.
#include <array>
#include <utility>

#include "abi/training/session.h"
#include "base/crc.h"
#include "base/fingerprint.h"
#include "base/options.h"
#include "formats/model_file.h"
#include "train/freeze.h"
#include "train/given_weights.h"

namespace hg {
namespace {

using abi::Message;
using abi::toBlob;

/// Takes a new model from a spec, or from the start of a file if there is a blob.
Result<Message> open(TrainingSession& session, const Message& request) {
  const ModelOptions options =
      HG_TRY(readAs<ModelOptions>(request.json["options"], {"model options", "invalidOption"}));
  session.experimental = options.experimental.value_or(Experimental{});
  session.tunes = options.tunes();
  Json saved = Json::object();
  if (request.blobs.empty()) {
    session.model = {HG_TRY(parseModelGraph(request.json["spec"])),
                     {.seed = static_cast<uint64_t>(request.json["entropy"].number()), .onlineBatch = 1}};
  } else {
    ModelFile file = HG_TRY(readModelHeader(request.blobs[0], static_cast<int64_t>(request.json["size"].number())));
    session.model = std::move(file.model);
    saved = describeContents(file);
  }
  session.model.state.seed = options.seed.value_or(session.model.state.seed);
  return Message{Json::object({{"backend", options.backend},
                               {"half", options.precision == ModelOptions::Precision::float16},
                               {"spec", session.model.network.spec},
                               {"outputs", labelCount(session.model.network)},
                               {"saved", saved}})};
}

/// Learns the device, and lists the tensors that the model keeps on it.
Result<Message> attach(TrainingSession& session, const Message& request) {
  session.target = HG_TRY(parseTarget(request.json["target"]));
  session.target.fusion = session.experimental.fusion;
  session.target.packing = session.experimental.packing;
  session.target.tiling = session.experimental.tiling;
  return Message{Json::object({{"tensors", HG_TRY(session.describe(stateSources(session.model)))},
                               {"weights", session.model.network.weights.size()}})};
}

Result<Message> initialize(TrainingSession& session, const Message& request) {
  const int position = request.json["position"].integer();
  Message reply;
  reply.blobs.push_back(
      toBlob(initialValues(session.model.network.weights[position], session.model.state.seed, position)));
  return reply;
}

Result<Message> matchGivenWeights(TrainingSession& session, const Message& request) {
  const auto options =
      HG_TRY(readAs<SetWeightsOptions>(request.json["options"], {"setWeights options", "invalidOption"}));
  return Message{writeJson(HG_TRY(matchWeights(session.model.network, request.json["weights"], options)))};
}

/// The host has written weights that came from elsewhere.
Result<Message> adoptWeights(TrainingSession& session, const Message& /*request*/) {
  session.model.state.onlineBatch = 0;
  return Message{};
}

Result<Message> checkValues(TrainingSession& /*session*/, const Message& request) {
  const Json& json = request.json;
  HG_TRY(checkFinite(request.blobs[0], json["first"].integer(), json["columns"].integer(), json["place"].string(),
                     json["code"].string()));
  return Message{};
}

Result<Message> fileHeader(TrainingSession& session, const Message& request) {
  const Json& json = request.json;
  const auto crc = static_cast<uint32_t>(json["crc"].number());
  Model model{session.model.network, session.state()};
  if (json["state"].isObject()) model.state = HG_TRY(readAs<TrainState>(json["state"], {"state", "internal"}));
  if (!json["resumable"].boolean()) model.state.fit.reset();
  if (!json["hasOptimizer"].boolean()) {
    model.state.optimizer.reset();
    model.state.learn.reset();
    model.state.step = 0;
  }
  std::vector<uint8_t> header = writeModelHeader(model, json["notes"], crc, json["hasBest"].boolean());
  const auto size = static_cast<int64_t>(json["tensorBytes"].number()) + sizeOf(header);
  if (const Result<ModelFile> file = readModelHeader(header, size); !file) {
    return fail("tooLarge", "save: the file would be past a limit, and loadModel would say: ", file.error().message());
  }
  return Message{{}, {std::move(header)}};
}

Result<Message> checksum(TrainingSession& /*session*/, const Message& request) {
  return Message{crc32(request.blobs[0], static_cast<uint32_t>(request.json["crc"].number()))};
}

Result<Message> fingerprintOf(TrainingSession& /*session*/, const Message& request) {
  return Message{fingerprint(request.blobs[0], static_cast<uint64_t>(request.json["earlier"].number()))};
}

Result<Message> summary(TrainingSession& session, const Message& /*request*/) {
  return Message{summarize(session.model.network)};
}

Result<Message> setLearningRate(TrainingSession& session, const Message& request) {
  Options options(request.json, "setLearningRate", "invalidOption");
  const double rate = options.number("rate", Range::nonNegative());
  HG_TRY(options.finish());
  if (!session.model.state.optimizer && session.jobs.empty()) {
    return options.refuse("the model has no optimiser yet; give the first rate to fit, as optimizer.learningRate");
  }
  if (session.model.state.optimizer) session.model.state.optimizer->setLearningRate(rate);
  for (auto& [task, job] : session.jobs) job.setLearningRate(rate);
  return Message{};
}

/// The host calls it twice: to learn which slots it needs, and with `commit` once it has them.
Result<Message> setTrainable(TrainingSession& session, const Message& request) {
  Model next = HG_TRY(withTrainable(session.model, request.json["changes"]));
  const std::vector<Source> slots =
      next.state.optimizer ? slotSources(next.network, *next.state.optimizer) : std::vector<Source>{};
  Message reply{Json::object({{"spec", next.network.spec},
                              {"slots", HG_TRY(session.describe(slots))},
                              {"keepsSlots", next.state.step == session.model.state.step}})};
  if (request.json["commit"].boolean()) session.model = std::move(next);
  return reply;
}

/// The host has zeroed the optimiser's state.
Result<Message> restartOptimizer(TrainingSession& session, const Message& /*request*/) {
  session.model.state.step = 0;
  return Message{};
}

constexpr std::array kModelCommands{
    abi::command<open>("open"),
    abi::command<attach>("attach"),
    abi::command<initialize>("initialize"),
    abi::command<matchGivenWeights>("matchWeights"),
    abi::command<adoptWeights>("adoptWeights"),
    abi::command<checkValues>("checkValues"),
    abi::command<fileHeader>("fileHeader"),
    abi::command<checksum>("checksum"),
    abi::command<fingerprintOf>("fingerprint"),
    abi::command<summary>("summary"),
    abi::command<setLearningRate>("setLearningRate"),
    abi::command<setTrainable>("setTrainable"),
    abi::command<restartOptimizer>("restartOptimizer"),
};

}  // namespace

abi::Commands abi::modelCommands() { return kModelCommands; }

}  // namespace hg
