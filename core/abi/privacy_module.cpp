// The privacy module: the accountant, and noise for statistics. src/engine/privacy/accountant.ts is the other side.
#include <cmath>
#include <string>

#include "abi/abi.h"
#include "base/options.h"
#include "train/privacy/accountant.h"
#include "train/privacy/delta.h"
#include "train/privacy/release.h"

namespace hg::privacy {
namespace {

using abi::Message;

constexpr Range kRateRange{0, 1};
constexpr Range kShareRange{0, 1, Range::Kind::aboveMin};

/// Every request names the public call that it serves, for messages.
Options optionsOf(const Message& request, const Json& json) {
  return {json, request.json["place"].string(), "invalidOption"};
}

Spending readSpending(Options& options) {
  return {.sampleRate = options.number("sampleRate", kRateRange),
          .noiseMultiplier = options.number("noiseMultiplier", Range::nonNegative()),
          .steps = options.number("steps", Range::whole(0))};
}

double readDelta(Options& options) {
  const Json& delta = options.raw("delta");
  if (delta.isNumber() && delta.number() > 0 && delta.number() < 1) return delta.number();
  options.expect("delta", "a number above 0 and below 1, such as 1e-5");
  return 0.5;
}

Result<std::vector<Spending>> readPast(const Message& request) {
  std::vector<Spending> past;
  for (const Json& each : request.json["past"].items()) {
    Options options = optionsOf(request, each);
    past.push_back(readSpending(options));
    HG_TRY(options.finish());
  }
  return past;
}

Result<PrivacyLimit> readLimit(const Message& request) {
  Options options = optionsOf(request, request.json["limit"]);
  const PrivacyLimit limit{options.number("epsilon", Range::positive()), readDelta(options)};
  HG_TRY(options.finish());
  return limit;
}

Result<double> readOnlyDelta(const Message& request) {
  Options options = optionsOf(request, request.json["limit"]);
  const double delta = readDelta(options);
  HG_TRY(options.finish());
  return delta;
}

Message epsilonReply(double epsilon) { return Message{std::isfinite(epsilon) ? Json(epsilon) : Json("Infinity")}; }

Result<Message> privacySpent(Accountant& accountant, const Message& request) {
  Options options = optionsOf(request, request.json["plan"]);
  const std::vector<Spending> past{readSpending(options)};
  const double delta = readDelta(options);
  HG_TRY(options.finish());
  return epsilonReply(accountant.epsilon(past, delta));
}

/// A plan takes a share of what is left if it could be repeated until the shares add up to one. Gives null for none.
Result<Message> leastNoise(Accountant& accountant, const Message& request, std::span<const Spending> past) {
  const PrivacyLimit limit = HG_TRY(readLimit(request));
  Options options = optionsOf(request, request.json["plan"]);
  const double rate = options.number("sampleRate", kRateRange);
  const double steps = options.number("steps", Range::whole(1)) / options.number("share", kShareRange, 1);
  HG_TRY(options.finish());
  const std::optional<double> noise = accountant.leastNoise(past, rate, steps, limit);
  return Message{noise ? Json(*noise) : Json()};
}

Result<Message> mostSteps(Accountant& accountant, const Message& request, std::span<const Spending> past) {
  const PrivacyLimit limit = HG_TRY(readLimit(request));
  Options options = optionsOf(request, request.json["plan"]);
  const double rate = options.number("sampleRate", kRateRange);
  const double noise = options.number("noiseMultiplier", Range::nonNegative());
  HG_TRY(options.finish());
  return Message{accountant.mostSteps(past, rate, noise, limit)};
}

Result<Message> addNoise(const Message& request) {
  const double deviation = request.json["deviation"].number();
  return Message{
      {}, {abi::toBlob(withNoise(abi::viewBlob<double>(request, 0), deviation, abi::viewBlob<uint64_t>(request, 1)))}};
}

Result<Message> dispatchPrivacy(std::string_view command, Message& request) {
  static Accountant accountant;
  if (command == "privacySpent") return privacySpent(accountant, request);
  if (command == "addNoise") return addNoise(request);
  if (command == "usualDelta") return Message{usualDelta(request.json["examples"].number())};
  if (command == "checkDelta") {
    const double delta = HG_TRY(readOnlyDelta(request));
    HG_TRY(checkDelta(request.json["place"].string(), delta, request.json["examples"].number()));
    return Message{};
  }
  if (command == "checkLimit") {
    HG_TRY(readLimit(request));
    return Message{};
  }
  const std::vector<Spending> past = HG_TRY(readPast(request));
  if (command == "leastNoise") return leastNoise(accountant, request, past);
  if (command == "mostSteps") return mostSteps(accountant, request, past);
  require(command == "epsilon", "the host sends known commands");
  return epsilonReply(accountant.epsilon(past, HG_TRY(readOnlyDelta(request))));
}

}  // namespace
}  // namespace hg::privacy

HG_EXPORT_MODULE(hg::privacy::dispatchPrivacy)
