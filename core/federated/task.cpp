#include "federated/task.h"

#include <string>

#include "base/options.h"
#include "federated/strategy.h"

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

void passObject(Options& options, const char* name, Json& checked) {
  if (!options.raw(name).isObject()) options.expect(name, "an object");
  checked.set(name, options.raw(name));
}

Result<Json> checkFit(const Json& json) {
  Options options(json, "task.fit", "invalidOption");
  Json fit = Json::object();
  if (options.has("epochs")) fit.set("epochs", options.integer("epochs", 1, 10'000));
  if (options.has("batchSize")) fit.set("batchSize", options.integer("batchSize", 1, kMaxExamples));
  if (options.has("optimizer")) passObject(options, "optimizer", fit);
  HG_TRY(options.finish());
  return fit;
}

Result<Json> checkPrivacy(const Json& json) {
  Options options(json, "task.privacy", "invalidOption");
  Json privacy = Json::object({{"epsilon", options.number("epsilon", Range::positive())},
                               {"delta", options.number("delta", Range::fraction())},
                               {"clipNorm", options.number("clipNorm", Range::positive(), 1)}});
  if (json["delta"].isNumber() && json["delta"].number() == 0) options.expect("delta", "above 0, such as 1e-5");
  HG_TRY(options.finish());
  return privacy;
}

Result<> checkCanBeSecure(const Options& options, const Json& task, const ServerStrategy& strategy) {
  if (strategy.type == ServerStrategy::Type::trimmedMean) {
    return options.refuse("the trimmed mean must see each update, and secure aggregation shows only their sum",
                          kAskForPlain);
  }
  for (const char* name : {"quorum", "perRound"}) {
    if (!task[name].isNumber()) continue;
    const int members = task[name].integer();
    if (members < kLeastSecureQuorum) {
      return options.refuse("secure aggregation never sums fewer than ", kLeastSecureQuorum, " updates, but ", name,
                            " is ", members, kAskForPlain);
    }
    if (members > kMostSecureMembers) {
      return options.refuse("secure aggregation sums at most ", kMostSecureMembers, " updates, but ", name, " is ",
                            members, kAskForPlain);
    }
  }
  return {};
}

Result<> checkReachesQuorum(const Options& options, const Json& task) {
  const int quorum = task["quorum"].integer();
  if (task["perRound"].isNumber() && task["perRound"].integer() < quorum) {
    return options.refuse("perRound is ", task["perRound"].integer(), ", so no round could reach its quorum of ",
                          quorum, "; raise the one or lower the other");
  }
  return {};
}

}  // namespace

Result<Json> checkTask(const Json& task) {
  Options options(task, "task", "invalidOption");
  Json checked = Json::object({{"title", options.text("title", 200, "")}});
  if (checked["title"].string().empty()) options.expect("title", "a few words for participants to read");
  if (options.has("description")) checked.set("description", options.text("description", 4000, ""));
  passObject(options, "data", checked);
  if (options.has("spec")) passObject(options, "spec", checked);
  checked.set("seed", options.number("seed", Range::whole(0), 0));
  checked.set("rounds", options.integer("rounds", 1, kMaxRounds));
  checked.set("fit", options.has("fit") ? HG_TRY(checkFit(task["fit"])) : Json::object());
  const ServerStrategy strategy = options.has("strategy") ? HG_TRY(readStrategy(task["strategy"])) : ServerStrategy{};
  checked.set("strategy", describe(strategy));
  const bool secure = options.flag("secure", true);
  if (options.has("perRound")) checked.set("perRound", options.integer("perRound", 1, kMaxParticipants));
  checked.set("quorum", options.integer("quorum", 1, kMaxParticipants, secure ? kLeastSecureQuorum : 2));
  checked.set("deadline", options.number("deadline", {0, kDay, Range::Kind::aboveMin}, 60));
  checked.set("maxExamples", options.integer("maxExamples", 1, kMaxExamples, 1'000'000));
  checked.set("secure", secure);
  if (options.has("privacy")) checked.set("privacy", HG_TRY(checkPrivacy(task["privacy"])));
  HG_TRY(options.finish());
  if (secure) HG_TRY(checkCanBeSecure(options, checked, strategy));
  HG_TRY(checkReachesQuorum(options, checked));
  return checked;
}

}  // namespace hg::federated
