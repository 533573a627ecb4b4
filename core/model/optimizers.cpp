#include "model/optimizers.h"

#include <algorithm>
#include <cmath>

#include "base/schema.h"
#include "graph/ops.h"

namespace hg {

namespace {

/// A weight and its slots: their values before a step, which an update replaces.
struct Variables {
  Value weight;
  std::vector<Value> slots;
};

}  // namespace

struct OptimizerType {
  std::string_view name;
  void (*declare)(Fields& f, Optimizer& optimizer);
  Coefficients<double> (*coefficients)(const Optimizer& optimizer, double rate, int64_t step);
  void (*update)(const Optimizer& optimizer, Variables& variables, Value gradient, const Coefficients<Value>& c);
  /// The slots that it always has. One that has no first moment keeps a momentum if it is given one.
  std::array<std::string_view, 2> moments;
};

namespace {

/// Rounds away what is below about 1e-27, in two additions. A moment that only decays would otherwise become denormal,
/// and wasm has no flush-to-zero.
Value flushTiny(Value x) { return (x + 1e-20) - 1e-20; }

/// By squaring, whose bits do not depend on a maths library.
double power(double base, int64_t exponent) {
  double result = 1;
  for (; exponent > 0; exponent /= 2, base *= base) {
    if (exponent % 2 == 1) result *= base;
  }
  return result;
}

void declareRate(Fields& f, Optimizer& optimizer, double usual) {
  f.add("learningRate", optimizer.learningRate)
      .range(Range::nonNegative())
      .byDefault(usual)
      .help("The size of a step.");
}

void declareDecay(Fields& f, Optimizer& optimizer, double usual = 0) {
  f.add("weightDecay", optimizer.weightDecay)
      .range(Range::nonNegative())
      .byDefault(usual)
      .help("How strongly each weight is drawn towards zero.");
}

void declareMomentum(Fields& f, Optimizer& optimizer) {
  f.add("momentum", optimizer.momentum)
      .range(Range::fraction())
      .byDefault(0)
      .help("How much of the last update a step keeps.");
}

void declareEpsilon(Fields& f, Optimizer& optimizer) {
  f.add("epsilon", optimizer.epsilon)
      .range(Range::nonNegative())
      .byDefault(1e-8)
      .help("Added to the root of the mean square before a step divides by it.");
}

void declareSgd(Fields& f, Optimizer& optimizer) {
  f.title("SgdOptimizer", "Stochastic gradient descent, as in PyTorch.");
  declareRate(f, optimizer, 1e-3);
  declareMomentum(f, optimizer);
  f.add("nesterov", optimizer.nesterov).help("Whether to use Nesterov's momentum. It needs a `momentum`.");
  declareDecay(f, optimizer);
}

Coefficients<double> sgdCoefficients(const Optimizer& optimizer, double rate, int64_t /*step*/) {
  return {.rate = rate, .decay = optimizer.weightDecay, .keepFirst = optimizer.momentum};
}

void updateSgd(const Optimizer& optimizer, Variables& variables, Value gradient, const Coefficients<Value>& c) {
  auto& [weight, slots] = variables;
  if (optimizer.weightDecay > 0) gradient = gradient + (c.decay * weight);
  if (optimizer.momentum > 0) {
    slots[0] = flushTiny((c.keepFirst * slots[0]) + gradient);
    gradient = optimizer.nesterov ? gradient + (c.keepFirst * slots[0]) : slots[0];
  }
  weight = weight - (c.rate * gradient);
}

void declareMoments(Fields& f, Optimizer& optimizer) {
  declareRate(f, optimizer, 1e-3);
  f.add("beta1", optimizer.momentum)
      .range(Range::fraction())
      .byDefault(0.9)
      .help("How much of the mean gradient a step keeps.");
  f.add("beta2", optimizer.beta2)
      .range(Range::fraction())
      .byDefault(0.999)
      .help("How much of the mean square a step keeps.");
  declareEpsilon(f, optimizer);
}

void declareAdam(Fields& f, Optimizer& optimizer) {
  f.title("AdamOptimizer", "Adam, or AdamW with its decoupled weight decay, as in PyTorch.");
  declareMoments(f, optimizer);
  declareDecay(f, optimizer);
}

void declareAdamW(Fields& f, Optimizer& optimizer) {
  f.title("AdamOptimizer", "Adam, or AdamW with its decoupled weight decay, as in PyTorch.");
  declareMoments(f, optimizer);
  declareDecay(f, optimizer, 0.01);
}

/// Both bias corrections are folded into the rate and epsilon, which leaves one root and one division for each weight.
Coefficients<double> adamCoefficients(const Optimizer& optimizer, double rate, int64_t step) {
  const double rootCorrection = std::sqrt(1 - power(optimizer.beta2, step));
  return {.rate = rate * rootCorrection / (1 - power(optimizer.momentum, step)),
          .decay = optimizer.weightDecay,
          .keepFirst = optimizer.momentum,
          .gainFirst = 1 - optimizer.momentum,
          .keepSecond = optimizer.beta2,
          .gainSecond = 1 - optimizer.beta2,
          .epsilon = optimizer.epsilon * rootCorrection};
}

Coefficients<double> adamWCoefficients(const Optimizer& optimizer, double rate, int64_t step) {
  Coefficients<double> coefficients = adamCoefficients(optimizer, rate, step);
  coefficients.decay *= rate;
  return coefficients;
}

/// The floor keeps the moment normal. Its root is a ten-millionth of the usual epsilon.
Value nextSecondMoment(Value moment, Value gradient, const Coefficients<Value>& c) {
  return max((c.keepSecond * moment) + (c.gainSecond * gradient * gradient), 1e-30);
}

void moveByMoments(Variables& variables, Value gradient, const Coefficients<Value>& c) {
  auto& [weight, slots] = variables;
  slots[0] = flushTiny((c.keepFirst * slots[0]) + (c.gainFirst * gradient));
  slots[1] = nextSecondMoment(slots[1], gradient, c);
  weight = weight - (c.rate * (slots[0] / (sqrt(slots[1]) + c.epsilon)));
}

void updateAdam(const Optimizer& optimizer, Variables& variables, Value gradient, const Coefficients<Value>& c) {
  moveByMoments(variables, optimizer.weightDecay > 0 ? gradient + (c.decay * variables.weight) : gradient, c);
}

void updateAdamW(const Optimizer& optimizer, Variables& variables, Value gradient, const Coefficients<Value>& c) {
  if (optimizer.weightDecay > 0) variables.weight = variables.weight - (c.decay * variables.weight);
  moveByMoments(variables, gradient, c);
}

void declareRmsProp(Fields& f, Optimizer& optimizer) {
  f.title("RmsPropOptimizer", "RMSProp, as in PyTorch.");
  declareRate(f, optimizer, 1e-2);
  f.add("alpha", optimizer.beta2)
      .range(Range::fraction())
      .byDefault(0.99)
      .help("How much of the mean square a step keeps.");
  declareEpsilon(f, optimizer);
  declareMomentum(f, optimizer);
  declareDecay(f, optimizer);
}

Coefficients<double> rmsPropCoefficients(const Optimizer& optimizer, double rate, int64_t /*step*/) {
  return {.rate = rate,
          .decay = optimizer.weightDecay,
          .keepFirst = optimizer.momentum,
          .keepSecond = optimizer.beta2,
          .gainSecond = 1 - optimizer.beta2,
          .epsilon = optimizer.epsilon};
}

void updateRmsProp(const Optimizer& optimizer, Variables& variables, Value gradient, const Coefficients<Value>& c) {
  auto& [weight, slots] = variables;
  if (optimizer.weightDecay > 0) gradient = gradient + (c.decay * weight);
  slots[0] = nextSecondMoment(slots[0], gradient, c);
  Value move = gradient / (sqrt(slots[0]) + c.epsilon);
  if (optimizer.momentum > 0) move = slots[1] = flushTiny((c.keepFirst * slots[1]) + move);
  weight = weight - (c.rate * move);
}

constexpr std::array kOptimizerTypes{
    OptimizerType{"sgd", declareSgd, sgdCoefficients, updateSgd, {}},
    OptimizerType{"adam", declareAdam, adamCoefficients, updateAdam, {"firstMoment", "secondMoment"}},
    OptimizerType{"adamw", declareAdamW, adamWCoefficients, updateAdamW, {"firstMoment", "secondMoment"}},
    OptimizerType{"rmsprop", declareRmsProp, rmsPropCoefficients, updateRmsProp, {"secondMoment"}},
};

}  // namespace

void Optimizer::declare(Fields& f) {
  // It is written as it was given.
  if (f.input == nullptr && spec.isObject()) return f.rest(spec);
  if (f.input != nullptr) spec = *f.input;
  f.title("Optimizer", "How gradients change the weights.");
  f.placeAt("optimizer");
  f.tag("type", type, kOptimizerTypes);
  type->declare(f, *this);
  f.add("proximal", proximal)
      .range(Range::nonNegative())
      .help("FedProx's mu: adds `mu * (weight - start)` to each gradient, from the last reset of the state.");
}

Result<> Optimizer::check(const Place& place) {
  if (nesterov && momentum == 0) {
    return place.refuse("momentum is ", spec["momentum"].isNull() ? "missing" : "0",
                        "; give a number above 0 to go with nesterov");
  }
  slots.assign(type->moments.begin(), std::ranges::find(type->moments, std::string_view()));
  if (momentum > 0 && !std::ranges::contains(slots, "firstMoment")) slots.emplace_back("momentum");
  if (proximal > 0) slots.emplace_back("anchor");
  return {};
}

std::string_view Optimizer::name() const { return type->name; }

std::string Optimizer::graphKey() const {
  return cat(name(), " with ", slots.size(), " slots", nesterov ? ", Nesterov" : "", weightDecay > 0 ? ", decay" : "",
             proximal > 0 ? ", proximal" : "");
}

Coefficients<double> Optimizer::coefficients(double rate, int64_t step) const {
  Coefficients<double> coefficients = type->coefficients(*this, rate, step);
  coefficients.pull = proximal;
  coefficients.isFirst = step == 1 ? 1 : 0;
  return coefficients;
}

void Optimizer::setLearningRate(double rate) {
  learningRate = rate;
  spec.set("learningRate", rate);
}

void Optimizer::update(const Source& weight, Value gradient, const Coefficients<Value>& coefficients,
                       Value applies) const {
  Graph& graph = *gradient.graph();
  const auto write = [&](const std::string& name, Value next) {
    graph.output(name, applies ? select(applies, next, graph.input({name, weight.shape})) : next);
  };
  Variables variables{graph.input(weight), {}};
  for (const std::string_view slot : slots) {
    variables.slots.push_back(graph.input({slotName(weight.name, slot), weight.shape}));
  }
  if (proximal > 0) {
    Value& anchor = variables.slots.back();
    anchor = select(coefficients.isFirst, variables.weight, anchor);
    gradient = gradient + (coefficients.pull * (variables.weight - anchor));
  }
  type->update(*this, variables, gradient, coefficients);
  // A weight that gets no gradient decays towards zero, just as a moment does.
  write(weight.name, weightDecay > 0 ? flushTiny(variables.weight) : variables.weight);
  for (size_t i = 0; i < slots.size(); ++i) write(slotName(weight.name, slots[i]), variables.slots[i]);
}

Result<Optimizer> parseOptimizer(const Json& spec) { return readAs<Optimizer>(spec, {"optimizer", "invalidOption"}); }

Optimizer defaultOptimizer() { return *parseOptimizer(Json::object({{"type", "adam"}})); }

std::string slotName(std::string_view weight, std::string_view slot) { return cat("optimizer/", weight, "/", slot); }

void clipByGlobalNorm(std::vector<Value>& gradients, Value maxNorm) {
  Value squares;
  for (const Value gradient : gradients) {
    const Value sum = sumAll(gradient * gradient);
    squares = squares ? squares + sum : sum;
  }
  for (Value& gradient : gradients) gradient = gradient * min(maxNorm / (sqrt(squares) + 1e-6), 1);
}

}  // namespace hg
