// The commands that give and take a model's TrainState, and that begin a fit or go on with one.
#include <array>

#include "abi/training/session.h"
#include "train/resume.h"

namespace hg {
namespace {

using abi::Message;

const Place kPlace{"state", "internal"};

Result<Message> getState(TrainingSession& session, const Message& request) {
  if (request.json["withFit"].boolean()) return Message{writeJson(session.state())};
  std::optional<FitRecord> fit = std::exchange(session.model.state.fit, {});
  Message reply{writeJson(session.model.state)};
  session.model.state.fit = std::move(fit);
  return reply;
}

Result<Message> setState(TrainingSession& session, const Message& request) {
  Model& model = session.model;
  model.state = HG_TRY(readAs<TrainState>(request.json["state"], kPlace));
  session.followsFit = session.followsFit && request.json["keepsJob"].boolean();
  if (session.followsFit && model.state.fit) session.jobs.at("fit").restore(model, model.state.fit->progress);
  const auto& optimizer = model.state.optimizer;
  return Message{HG_TRY(session.describe(optimizer ? slotSources(model.network, *optimizer) : std::vector<Source>{}))};
}

Result<Message> resumesFit(TrainingSession& session, const Message& request) {
  return Message{HG_TRY(resumesLatestFit(session.model.state, HG_TRY(readAs<ResumeRequest>(request.json, kPlace))))};
}

Result<Message> startFit(TrainingSession& session, const Message& request) {
  session.model.state.fit = {HG_TRY(readAs<FitIdentity>(request.json["identity"], kPlace)),
                             static_cast<int64_t>(request.json["before"].number())};
  session.followsFit = true;
  return Message{};
}

Result<Message> resumeFit(TrainingSession& session, const Message& /*request*/) {
  const auto& fit = session.model.state.fit;
  if (fit) HG_TRY(session.jobs.at("fit").resume(session.model, fit->progress));
  session.followsFit = true;
  return Message{};
}

Result<Message> noteChunk(TrainingSession& session, const Message& request) {
  session.jobs.at("fit").noteChunk(static_cast<int64_t>(request.json["fingerprint"].number()));
  return Message{};
}

Result<Message> notePrivacy(TrainingSession& session, const Message& request) {
  if (auto& fit = session.model.state.fit) fit->privacy = request.json["report"];
  return Message{};
}

constexpr std::array kStateCommands{
    abi::command<getState>("getState"),       abi::command<setState>("setState"),
    abi::command<resumesFit>("resumesFit"),   abi::command<startFit>("startFit"),
    abi::command<resumeFit>("resumeFit"),     abi::command<noteChunk>("noteChunk"),
    abi::command<notePrivacy>("notePrivacy"),
};

}  // namespace

abi::Commands abi::stateCommands() { return kStateCommands; }

}  // namespace hg
