// The federation module: tasks, the choice of a round's members, the running sum and the strategies.
#include <optional>
#include <utility>

#include "abi/abi.h"
#include "federated/aggregate.h"
#include "federated/round.h"
#include "federated/strategy.h"
#include "federated/task.h"

namespace hg::abi {
namespace {

using federated::RoundSum;

/// A coordinator has an instance of its own, and one collection at a time.
std::optional<RoundSum>& openSum() {
  static std::optional<RoundSum> sum;
  return sum;
}

std::vector<int> integersOf(const Json& list) {
  std::vector<int> values;
  for (const Json& item : list.items()) values.push_back(item.integer());
  return values;
}

/// Takes {update, sums, maxExamples, trim?}.
Message beginSum(const Json& json) {
  federated::RoundForm form{json["update"].integer(), json["sums"].integer(), json["maxExamples"].integer()};
  if (json["trim"].isNumber()) form.trim = json["trim"].number();
  openSum().emplace(form);
  return {};
}

/// Takes a contribution's bytes.
Result<Message> addToSum(const Message& request) {
  std::optional<RoundSum>& sum = openSum();
  if (!sum) return fail("internal", "no sum has begun");
  HG_TRY(sum->add(viewBlob<uint8_t>(request, 0)));
  return Message{};
}

/// Gives {weight, divisor}, the sums and the total of the updates.
Result<Message> finishSum() {
  std::optional<RoundSum> sum = std::exchange(openSum(), {});
  if (!sum) return fail("internal", "no sum has begun");
  const federated::RoundTotal total = std::move(*sum).finish();
  return Message{Json::object({{"weight", total.weight}, {"divisor", total.divisor}}),
                 {toBlob(total.sums), toBlob(total.update)}};
}

/// Takes {strategy, round, divisor, layout: [{size, role}]}, the weights, both moments and the total of the updates.
/// Gives the first three anew.
Result<Message> applyRound(const Message& request) {
  const Json& json = request.json;
  const std::span<const double> total = viewBlob<double>(request, 3);
  std::vector<federated::WeightStretch> layout;
  for (const Json& stretch : json["layout"].items()) {
    layout.push_back({stretch["size"].integer(), static_cast<federated::WeightRole>(stretch["role"].integer())});
  }
  const federated::SharedWeights next = HG_TRY(federated::applyRound(
      HG_TRY(federated::readStrategy(json["strategy"])),
      {fromBlob<float>(request.blobs[0]), fromBlob<float>(request.blobs[1]), fromBlob<float>(request.blobs[2])}, layout,
      total, json["divisor"].number(), json["round"].integer()));
  return Message{{}, {toBlob(next.values), toBlob(next.first), toBlob(next.second)}};
}

/// Takes {candidates, count, seed, round, attempt}.
Message chooseMembers(const Json& json) {
  return {federated::chooseMembers(integersOf(json["candidates"]), json["count"].integer(),
                                   static_cast<uint64_t>(json["seed"].number()), json["round"].integer(),
                                   json["attempt"].integer())};
}

/// Takes {candidates, summed, quorum}.
Message chooseSafeGroup(const Json& json) {
  std::vector<std::vector<int>> summed;
  for (const Json& group : json["summed"].items()) summed.push_back(integersOf(group));
  return {federated::chooseSafeGroup(integersOf(json["candidates"]), summed, json["quorum"].integer())};
}

/// Takes the weights before and after.
Result<Message> updateBetween(const Message& request) {
  return Message{{},
                 {toBlob(HG_TRY(federated::updateBetween(viewBlob<float>(request, 0), viewBlob<float>(request, 1))))}};
}

Result<Message> dispatch(std::string_view command, Message& request) {
  if (command == "checkTask") return Message{HG_TRY(federated::checkTask(request.json))};
  if (command == "chooseMembers") return chooseMembers(request.json);
  if (command == "chooseSafeGroup") return chooseSafeGroup(request.json);
  if (command == "beginSum") return beginSum(request.json);
  if (command == "addToSum") return addToSum(request);
  if (command == "finishSum") return finishSum();
  if (command == "applyRound") return applyRound(request);
  if (command == "updateBetween") return updateBetween(request);
  return fail("internal", "the federation module has no command ", command);
}

}  // namespace
}  // namespace hg::abi

HG_EXPORT_MODULE(hg::abi::dispatch)
