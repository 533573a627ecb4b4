// The commands that choose between schedules, and between back ends.
#include <array>

#include "abi/training/session.h"
#include "train/backend_selection.h"
#include "train/tuning/tuner.h"

namespace hg {
namespace {

using abi::Message;

Result<Message> shouldTuneNow(TrainingSession& session, const Message& request) {
  return Message{session.tunes && (session.experimental.tuneNow || shouldTune(request.json))};
}

Result<Message> planTuningNow(TrainingSession& session, const Message& request) {
  return Message{planTuning(request.json, session.experimental.tuneNow)};
}

Result<Message> pickSchedules(TrainingSession& /*session*/, const Message& request) {
  return Message{chooseSchedules(request.json)};
}

Result<Message> budgetBenchmark(TrainingSession& session, const Message& request) {
  const Job& job = session.jobOf(request);
  const Json& json = request.json;
  return Message{benchmarkBudget({json["msPerStep"].number(), static_cast<int64_t>(json["steps"].number()),
                                  job.totalSteps(), job.settings().epochs, json["isLastChance"].boolean()})};
}

Result<Message> comparePaces(TrainingSession& /*session*/, const Message& request) {
  return Message{displaces(request.json["msPerStep"].number(), request.json["best"].number())};
}

Result<Message> routePrediction(TrainingSession& session, const Message& request) {
  const Json& json = request.json;
  return Message{predictsOnWasm(session.model.network, json["rows"].number(), json["keepsChanging"].boolean(),
                                {json["gpu"].number(), json["wasm"].number(), json["copy"].number()})};
}

constexpr std::array kSpeedCommands{
    abi::command<shouldTuneNow>("shouldTune"),      abi::command<planTuningNow>("planTuning"),
    abi::command<pickSchedules>("chooseSchedules"), abi::command<budgetBenchmark>("benchmarkBudget"),
    abi::command<comparePaces>("displaces"),        abi::command<routePrediction>("predictsOnWasm"),
};

}  // namespace

abi::Commands abi::speedCommands() { return kSpeedCommands; }

}  // namespace hg
