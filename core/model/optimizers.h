// The table of optimisers, which compute what PyTorch's do. An update's graph holds no hyperparameter: it reads
// coefficients that the host works out in double precision for each step, so a new rate needs no new program.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema.h"
#include "graph/graph.h"

namespace hg {

/// What an update reads at each step. A moment becomes keep * moment + gain * its new term.
template <class T>
struct Coefficients {
  T rate{};
  T decay{};
  T keepFirst{};
  T gainFirst{};
  T keepSecond{};
  T gainSecond{};
  T epsilon{};
  T pull{};
  /// 1 at the first step since the state was reset, and 0 after.
  T isFirst{};

  static constexpr int kCount = 9;
  std::array<T*, kCount> all() {
    return {&rate, &decay, &keepFirst, &gainFirst, &keepSecond, &gainSecond, &epsilon, &pull, &isFirst};
  }
};

struct OptimizerType;

struct Optimizer {
  const OptimizerType* type = nullptr;
  /// As the caller gave it, for the model file.
  Json spec;
  /// The names of the tensors that it keeps beside each weight. They start as zeros.
  std::vector<std::string_view> slots;

  double learningRate = 0;
  double weightDecay = 0;
  /// Also Adam's beta1.
  double momentum = 0;
  /// Also RMSProp's alpha.
  double beta2 = 0;
  double epsilon = 0;
  bool nesterov = false;
  /// FedProx's mu. Above zero, the last slot holds the weights as they were when the state was reset.
  double proximal = 0;

  void declare(Fields& f);
  Result<> check(const Place& place);

  std::string_view name() const;
  /// Equal for optimisers whose updates have the same graph.
  std::string graphKey() const;
  /// The coefficients of a step, counted from 1, at the rate that a schedule has made of learningRate.
  Coefficients<double> coefficients(double rate, int64_t step) const;
  void setLearningRate(double rate);
  /// Adds to the graph the next values of a weight and of its slots. They stay as they are where `applies` is zero.
  void update(const Source& weight, Value gradient, const Coefficients<Value>& coefficients, Value applies = {}) const;
};

/// Fails with `invalidOption`.
Result<Optimizer> parseOptimizer(const Json& spec);
/// Adam, as a model trains when it has been given no other.
Optimizer defaultOptimizer();

/// The name of a weight's slot, as a buffer and in the model file.
std::string slotName(std::string_view weight, std::string_view slot);

/// Scales the gradients so that their joint L2 norm is at most `maxNorm`.
void clipByGlobalNorm(std::vector<Value>& gradients, Value maxNorm);

}  // namespace hg
