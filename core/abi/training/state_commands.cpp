// The commands that give and take a model's TrainState, and that begin a fit or go on with one.
#include <array>
#include <utility>

#include "abi/training/session.h"
#include "train/resume.h"

namespace hg {
namespace {

struct StateRequest {
  bool undoesLearn = false;

  void declare(Fields& f) {
    f.add("undoesLearn", undoesLearn).byDefault(false).help("Gives it as it would be without the latest `learn`.");
  }
};

TrainState getState(TrainingSession& session, const StateRequest& request) {
  if (!request.undoesLearn) return session.state();
  TrainState state = session.beforeLearning;
  state.fit = session.state().fit;
  return state;
}

struct NewState {
  TrainState state;
  bool keepsJob = false;

  void declare(Fields& f) {
    f.add("state", state);
    f.add("keepsJob", keepsJob);
  }
};

/// Gives the optimiser's tensors. With `keepsJob`, a fit that is under way goes to the state's progress.
Result<std::vector<TensorPlan>> setState(TrainingSession& session, NewState request) {
  Model& model = session.model;
  model.state = std::move(request.state);
  session.followsFit = session.followsFit && request.keepsJob;
  if (session.followsFit && model.state.fit) session.job(Task::fit).restore(model, model.state.fit->progress);
  return session.planSlots(model);
}

Result<bool> resumesFit(TrainingSession& session, const ResumeRequest& request) {
  return resumesLatestFit(session.model.state, request);
}

struct StartRequest {
  FitIdentity identity;
  int64_t epochsBefore = 0;

  void declare(Fields& f) {
    f.add("identity", identity);
    f.add("epochsBefore", epochsBefore);
  }
};

/// Makes the staged job the model's latest fit.
void startFit(TrainingSession& session, const StartRequest& request) {
  session.model.state.fit = {request.identity, request.epochsBefore};
  session.followsFit = true;
}

/// Has the staged job go on with the model's latest fit.
Result<> resumeFit(TrainingSession& session) {
  const auto& fit = session.model.state.fit;
  if (fit) HG_TRY(session.job(Task::fit).resume(session.model, fit->progress));
  session.followsFit = true;
  return {};
}

void noteChunk(TrainingSession& session, int64_t fingerprint) { session.job(Task::fit).noteChunk(fingerprint); }

void notePrivacy(TrainingSession& session, const Json& report) {
  if (auto& fit = session.model.state.fit) fit->privacy = report;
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
