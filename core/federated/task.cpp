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
  f.placeAt("task.fit");
  f.add("epochs", epochs).range(1, 10'000);
  f.add("batchSize", batchSize).range(1, kMaxExamples);
  f.add("optimizer", optimizer).typeScript("Optimizer");
}

Result<> LocalTraining::check(const Place& place) const { return checkIsObject(place, "optimizer", optimizer); }

void TaskPrivacy::declare(Fields& f) {
  f.placeAt("task.privacy");
  f.add("epsilon", epsilon).range(Range::positive()).required();
  f.add("delta", delta).range(Range::fraction()).required();
  f.add("clipNorm", clipNorm).range(Range::positive());
}

Result<> TaskPrivacy::check(const Place& place) const {
  if (delta == 0) return place.mustBe("delta", "above 0, such as 1e-5", delta);
  return {};
}

void Task::declare(Fields& f) {
  f.add("title", title).length(0, 200);
  f.add("description", description).length(0, 4000);
  f.add("data", data);
  f.add("spec", spec).typeScript("ModelSpec");
  f.add("seed", seed);
  f.add("rounds", rounds).range(1, kMaxRounds).required();
  f.add("fit", fit);
  f.add("strategy", strategy);
  f.add("perRound", perRound).range(1, kMaxParticipants);
  const bool isPlain = f.input != nullptr && (*f.input)["secure"].isBoolean() && !(*f.input)["secure"].boolean();
  f.add("quorum", quorum).range(1, kMaxParticipants).byDefault(isPlain ? 2 : kLeastSecureQuorum);
  f.add("deadline", deadline).range({0, kDay, Range::Kind::aboveMin});
  f.add("maxExamples", maxExamples).range(1, kMaxExamples);
  f.add("secure", secure);
  f.add("privacy", privacy);
}

Result<> Task::check(const Place& place) const {
  if (title.empty()) return place.refuse("title is missing; give a few words for participants to read");
  if (data.isNull()) return place.refuse("data is missing; give an object");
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
