#include "model/optimizers.h"

#include <cmath>

#include "base/options.h"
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
  double defaultRate;
  void (*read)(Options& options, Optimizer& optimizer);
  Coefficients<double> (*coefficients)(const Optimizer& optimizer, double rate, int64_t step);
  void (*update)(const Optimizer& optimizer, Variables& variables, Value gradient, const Coefficients<Value>& c);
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

void readSgd(Options& options, Optimizer& optimizer) {
  optimizer.momentum = options.number("momentum", Range::fraction(), 0);
  optimizer.nesterov = options.flag("nesterov", false);
  optimizer.weightDecay = options.number("weightDecay", Range::nonNegative(), 0);
  if (optimizer.nesterov && optimizer.momentum == 0) options.expect("momentum", "a number above 0 to go with nesterov");
  if (optimizer.momentum > 0) optimizer.slots = {"momentum"};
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

void readAdamWithDecay(Options& options, Optimizer& optimizer, double defaultDecay) {
  optimizer.momentum = options.number("beta1", Range::fraction(), 0.9);
  optimizer.beta2 = options.number("beta2", Range::fraction(), 0.999);
  optimizer.epsilon = options.number("epsilon", Range::nonNegative(), 1e-8);
  optimizer.weightDecay = options.number("weightDecay", Range::nonNegative(), defaultDecay);
  optimizer.slots = {"firstMoment", "secondMoment"};
}

void readAdam(Options& options, Optimizer& optimizer) { readAdamWithDecay(options, optimizer, 0); }
void readAdamW(Options& options, Optimizer& optimizer) { readAdamWithDecay(options, optimizer, 0.01); }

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

void readRmsProp(Options& options, Optimizer& optimizer) {
  optimizer.beta2 = options.number("alpha", Range::fraction(), 0.99);
  optimizer.epsilon = options.number("epsilon", Range::nonNegative(), 1e-8);
  optimizer.momentum = options.number("momentum", Range::fraction(), 0);
  optimizer.weightDecay = options.number("weightDecay", Range::nonNegative(), 0);
  optimizer.slots = {"secondMoment"};
  if (optimizer.momentum > 0) optimizer.slots.emplace_back("momentum");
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
    OptimizerType{"sgd", 1e-3, readSgd, sgdCoefficients, updateSgd},
    OptimizerType{"adam", 1e-3, readAdam, adamCoefficients, updateAdam},
    OptimizerType{"adamw", 1e-3, readAdamW, adamWCoefficients, updateAdamW},
    OptimizerType{"rmsprop", 1e-2, readRmsProp, rmsPropCoefficients, updateRmsProp},
};

}  // namespace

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
  Graph& graph = *gradient.graph;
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

Result<Optimizer> parseOptimizer(const Json& spec) {
  Optimizer optimizer;
  Options options(spec, "optimizer", "invalidOption");
  optimizer.type = HG_TRY(options.row("type", kOptimizerTypes));
  options.setPlace(cat("optimizer (", optimizer.name(), ")"));
  optimizer.learningRate = options.number("learningRate", Range::nonNegative(), optimizer.type->defaultRate);
  optimizer.type->read(options, optimizer);
  optimizer.proximal = options.number("proximal", Range::nonNegative(), 0);
  if (optimizer.proximal > 0) optimizer.slots.emplace_back("anchor");
  HG_TRY(options.finish());
  optimizer.spec = spec;
  return optimizer;
}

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
