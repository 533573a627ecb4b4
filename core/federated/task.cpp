#include "federated/task.h"

namespace hg::federated {
namespace {

constexpr int kMaxParticipants = 10'000;
constexpr int kMaxRounds = 100'000;
constexpr int kMaxExamples = 1 << 24;
/// Of two, each could take its own update from the sum and read the other's.
constexpr int kLeastSecureQuorum = 3;
constexpr int kMostSecureMembers = 255;
constexpr double kDay = 86'400;
constexpr const char* kAskForPlain =
    "; change that, or ask for a plain federation, whose coordinator reads each update, with --plain or with "
    "\"secure\": false in the task";

Result<> checkIsObject(const Place& place, const char* name, const std::optional<Json>& json) {
  if (json && !json->isObject()) return place.mustBe(name, "an object", *json);
  return {};
}

Result<> checkSecureCount(const Place& place, const char* name, int members) {
  if (members < kLeastSecureQuorum) {
    return place.refuse("secure aggregation never sums fewer than ", kLeastSecureQuorum, " updates, but ", name, " is ",
                        members, kAskForPlain);
  }
  if (members > kMostSecureMembers) {
    return place.refuse("secure aggregation sums at most ", kMostSecureMembers, " updates, but ", name, " is ", members,
                        kAskForPlain);
  }
  return {};
}

Result<> checkCanBeSecure(const Place& place, const Task& task) {
  if (task.strategy.type == ServerStrategy::Type::trimmedMean) {
    return place.refuse("the trimmed mean must see each update, and secure aggregation shows only their sum",
                        kAskForPlain);
  }
  HG_TRY(checkSecureCount(place, "quorum", task.quorum));
  return checkSecureCount(place, "perRound", task.perRound.value_or(task.quorum));
}

}  // namespace

void LocalTraining::declare(Fields& f) {
  f.title("LocalTraining", "How a participant trains in one round. What is left out is chosen to suit the data.");
  f.placeAt("task.fit");
  f.add("epochs", epochs).range(1, 10'000).help("Passes over the participant's examples.");
  f.add("batchSize", batchSize).range(1, kMaxExamples).help("The examples in one step.");
  f.add("optimizer", optimizer).typeScript("Optimizer").help("It starts afresh in each round.");
}

Result<> LocalTraining::check(const Place& place) const { return checkIsObject(place, "optimizer", optimizer); }

void TaskPrivacy::declare(Fields& f) {
  f.title("TaskPrivacy", "Differential privacy for each row, over the whole federation.");
  f.placeAt("task.privacy");
  f.add("epsilon", epsilon).range(Range::positive()).required().help("The most that all the rounds may spend.");
  f.add("delta", delta)
      .range(Range::fraction())
      .required()
      .help("Above 0, and below one over a participant's number of examples.");
  f.add("clipNorm", clipNorm).range(Range::positive()).help("The largest L2 norm of one example's gradient.");
}

Result<> TaskPrivacy::check(const Place& place) const {
  if (delta == 0) return place.mustBe("delta", "above 0, such as 1e-5", delta);
  return {};
}

void Task::declare(Fields& f) {
  f.title("Task", "What a federation trains, and how. It is plain JSON, and is what a participant agrees to.");
  f.add("title", title).length(1, 200).required().help("A few words for participants to read.");
  f.add("description", description).length(0, 4000).help("More for them to read.");
  f.add("data", data).required().help("What each participant's data must be.");
  f.add("spec", spec).typeScript("GraphSpec").help("The network. Default: one that suits the data.");
  f.add("seed", seed).range(0).help("Fixes the first weights and who is chosen for each round.");
  f.add("rounds", rounds).range(1, kMaxRounds).required().help("How many rounds to train.");
  f.add("fit", fit).help("How a participant trains in one round.");
  f.add("strategy", strategy).help("How updates become the next weights. Default: FedAvg.");
  f.add("perRound", perRound)
      .range(1, kMaxParticipants)
      .help("How many participants are chosen for a round. Default: all who are there, and with `secure` at most 255.");
  const bool isPlain = f.input != nullptr && (*f.input)["secure"].isBoolean() && !(*f.input)["secure"].boolean();
  f.add("quorum", quorum)
      .range(1, kMaxParticipants)
      .byDefault(isPlain ? 2 : kLeastSecureQuorum)
      .help("The fewest updates that make a round. Default: 3, the fewest that `secure` takes, or without it 2.");
  f.add("deadline", deadline)
      .range({0, kDay, Range::Kind::aboveMin})
      .help("The seconds that a round waits for its updates.");
  f.add("maxExamples", maxExamples)
      .range(1, kMaxExamples)
      .help("No participant counts for more examples than this, and a greater claim is refused.");
  f.add("secure", secure)
      .help(
          "Whether updates, statistics and scores are masked, so that the coordinator learns only their sums. A masked "
          "update can be checked for its form only, not for its values or its weight, and the trimmed mean is refused. "
          "With `false` the coordinator reads each update, and in a round of two each participant can work out the "
          "other's. Default: true, but false in `simulate`.");
  f.add("privacy", privacy).help("Has every participant train with DP-SGD.");
}

Result<> Task::check(const Place& place) const {
  HG_TRY(checkIsObject(place, "data", data));
  HG_TRY(checkIsObject(place, "spec", spec));
  if (secure) HG_TRY(checkCanBeSecure(place, *this));
  if (perRound && *perRound < quorum) {
    return place.refuse("perRound is ", *perRound, ", so no round could reach its quorum of ", quorum,
                        "; raise the one or lower the other");
  }
  return {};
}

Result<Task> checkTask(const Json& task) { return readAs<Task>(task, {"task", "invalidOption"}); }

}  // namespace hg::federated
