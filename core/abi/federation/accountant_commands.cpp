// The commands of the privacy accountant, and noise for statistics. An instance remembers what each kind of step costs.
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "abi/modules.h"
#include "train/privacy/accountant.h"
#include "train/privacy/delta.h"
#include "train/privacy/release.h"

namespace hg::abi {
namespace {

using privacy::Accountant;

struct Spending : privacy::Spending {
  void declare(Fields& f) {
    f.requireAll();
    f.add("sampleRate", sampleRate).range(0, 1);
    f.add("noiseMultiplier", noiseMultiplier).range(Range::nonNegative());
    f.add("steps", steps).range(Range::whole(0));
  }
};

struct Delta {
  Json delta;
  void declare(Fields& f) { f.add("delta", delta).typeScript("number"); }
  Result<> check(const Place& place) const {
    if (delta.number() > 0 && delta.number() < 1) return {};
    constexpr const char* kExpected = "a number above 0 and below 1, such as 1e-5";
    return delta.isNull() ? place.refuse("delta is missing; give ", kExpected)
                          : place.mustBe("delta", kExpected, delta);
  }
};

struct Limit : Delta {
  double epsilon = 0;
  void declare(Fields& f) {
    f.requireAll();
    f.add("epsilon", epsilon).range(Range::positive());
    Delta::declare(f);
  }
};

Result<privacy::PrivacyLimit> readLimit(const UserInput<Limit>& input, const std::string& caller) {
  const Limit limit = HG_TRY(input.read(caller));
  return privacy::PrivacyLimit{limit.epsilon, limit.delta.number()};
}

/// What has been spent, and the public call that asks.
struct History {
  std::string caller;
  std::vector<UserInput<Spending>> past;
  void declare(Fields& f) {
    f.add("caller", caller);
    f.add("past", past);
  }

  Result<std::vector<privacy::Spending>> read() const {
    std::vector<privacy::Spending> all;
    for (const UserInput<Spending>& each : past) all.push_back(HG_TRY(each.read(caller)));
    return all;
  }
};

struct SpendingAtDelta : Delta {
  Spending spending;
  void declare(Fields& f) {
    f.place = {"privacySpent", "invalidOption"};
    spending.declare(f);
    Delta::declare(f);
  }
};

double privacySpent(Accountant& accountant, const SpendingAtDelta& plan) {
  return accountant.epsilon(std::array<privacy::Spending, 1>{plan.spending}, plan.delta.number());
}

struct HistoryAtDelta {
  History history;
  UserInput<Delta> limit;
  void declare(Fields& f) {
    history.declare(f);
    f.add("limit", limit);
  }
};

Result<double> epsilon(Accountant& accountant, const HistoryAtDelta& request) {
  const auto past = HG_TRY(request.history.read());
  return accountant.epsilon(past, HG_TRY(request.limit.read(request.history.caller)).delta.number());
}

/// What more is to be spent within a limit.
template <class Steps>
struct Outlook {
  History history;
  UserInput<Limit> limit;
  UserInput<Steps> plan;
  void declare(Fields& f) {
    history.declare(f);
    f.add("limit", limit);
    f.add("plan", plan);
  }
};

/// Steps take a share of what is left if they could be repeated until the shares add up to one.
struct CountedSteps {
  double sampleRate = 0;
  double steps = 0;
  double share = 1;
  void declare(Fields& f) {
    f.add("sampleRate", sampleRate).range(0, 1).required();
    f.add("steps", steps).range(Range::whole(1)).required();
    f.add("share", share).range({0, 1, Range::Kind::aboveMin});
  }
};

Result<std::optional<double>> leastNoise(Accountant& accountant, const Outlook<CountedSteps>& request) {
  const auto past = HG_TRY(request.history.read());
  const privacy::PrivacyLimit limit = HG_TRY(readLimit(request.limit, request.history.caller));
  const CountedSteps plan = HG_TRY(request.plan.read(request.history.caller));
  return accountant.leastNoise(past, plan.sampleRate, plan.steps / plan.share, limit);
}

struct NoisySteps {
  double sampleRate = 0;
  double noiseMultiplier = 0;
  void declare(Fields& f) {
    f.requireAll();
    f.add("sampleRate", sampleRate).range(0, 1);
    f.add("noiseMultiplier", noiseMultiplier).range(Range::nonNegative());
  }
};

Result<int64_t> mostSteps(Accountant& accountant, const Outlook<NoisySteps>& request) {
  const auto past = HG_TRY(request.history.read());
  const privacy::PrivacyLimit limit = HG_TRY(readLimit(request.limit, request.history.caller));
  const NoisySteps plan = HG_TRY(request.plan.read(request.history.caller));
  return accountant.mostSteps(past, plan.sampleRate, plan.noiseMultiplier, limit);
}

struct LimitToCheck {
  std::string caller;
  UserInput<Limit> limit;
  void declare(Fields& f) {
    f.add("caller", caller);
    f.add("limit", limit);
  }
};

Result<> checkLimit(const LimitToCheck& request) {
  HG_TRY(request.limit.read(request.caller));
  return {};
}

struct DeltaToCheck {
  std::string caller;
  UserInput<Delta> limit;
  double examples = 0;
  void declare(Fields& f) {
    f.add("caller", caller);
    f.add("limit", limit);
    f.add("examples", examples);
  }
};

Result<> checkDelta(const DeltaToCheck& request) {
  const Delta limit = HG_TRY(request.limit.read(request.caller));
  return privacy::checkDelta(request.caller, limit.delta.number(), request.examples);
}

struct ExactValues {
  ArrayView<double> values;
  double deviation = 0;
  ArrayView<uint64_t> entropy;
  void declare(Fields& f) {
    f.add("values", values);
    f.add("deviation", deviation).range({0, 1e308, Range::Kind::aboveMin});
    f.add("entropy", entropy);
  }
};

TypedArray<double> addNoise(const ExactValues& request) {
  return privacy::withNoise(request.values, request.deviation, request.entropy);
}

constexpr std::array kCommands{
    command<privacySpent>("privacySpent"), command<epsilon>("epsilon"),
    command<leastNoise>("leastNoise"),     command<mostSteps>("mostSteps"),
    command<checkLimit>("checkLimit"),     command<checkDelta>("checkDelta"),
    command<addNoise>("addNoise"),         command<privacy::usualDelta>("usualDelta"),
};

}  // namespace

Commands accountantCommands() { return kCommands; }

}  // namespace hg::abi
