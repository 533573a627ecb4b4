// What each layer does on a sample of the data: its activations, its gradients and its weights.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "train/diagnostics/case.h"
#include "train/diagnostics/lab.h"
#include "train/diagnostics/spread.h"

namespace hg::doctor {

constexpr int kUsualSample = 256;

struct LayerHealth {
  std::string name;
  std::string type;
  /// Empty for none.
  std::string activation;
  Spread outputs;
  /// Whether every example gives the same outputs.
  bool isConstant = false;
  /// The share of the units that no example switches on, and of the values on a flat end of the activation.
  std::optional<double> dead = {};
  std::optional<double> saturated = {};
  /// Of all its trainable weights together.
  std::optional<Spread> weights = {};
  std::optional<Spread> gradients = {};
};

struct Examination {
  int examples = 0;
  /// Without penalties.
  double loss = 0;
  /// The loss of the best constant prediction.
  double baseline = 0;
  Spread inputs;
  /// How much the inputs and the targets differ from example to example.
  double inputVariation = 0;
  double targetVariation = 0;
  std::vector<LayerHealth> layers;

  /// Whether the model does clearly better than a constant.
  bool hasLearnt() const { return loss < 0.85 * baseline; }
  /// The `Examination` of src/base/types/doctor.ts, without its findings.
  Json toJson() const;
};

/// With `onCopy`, it looks at the doctor's own copy of the weights, as earlier orders left it.
Result<Examination> examine(const Case& it, Lab& lab, int most = kUsualSample, bool onCopy = false);

}  // namespace hg::doctor
