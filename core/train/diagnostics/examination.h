// What each layer does on a sample of the data: its activations, its gradients and its weights.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "train/diagnostics/context.h"
#include "train/diagnostics/device_queue.h"
#include "train/diagnostics/distribution.h"

namespace hg::doctor {

constexpr int kUsualSample = 256;

struct LayerHealth {
  std::string name;
  std::string type;
  /// Empty for none.
  std::string_view activation;
  Distribution outputs;
  /// Whether every example gives the same outputs.
  bool isConstant = false;
  /// The share of the units that no example switches on, and of the values on a flat end of the activation.
  std::optional<double> dead = {};
  std::optional<double> saturated = {};
  /// Of all its trainable weights together, whether they are its own or shared.
  std::optional<Distribution> weights = {};
  std::optional<Distribution> gradients = {};
};

struct InputHealth {
  std::string name;
  Distribution values;
  /// How much it differs from example to example.
  double variation = 0;
};

/// An output that has a loss.
struct OutputHealth {
  std::string name;
  /// Its position in ModelGraph::layers.
  int layer = 0;
  double loss = 0;
  double baseline = 0;
  double targetVariation = 0;
};

struct Examination {
  int examples = 0;
  /// Without penalties.
  double loss = 0;
  /// The loss of the best constant prediction.
  double baseline = 0;
  /// The values of all inputs together.
  Distribution allInputs;
  /// These two are in the order of the ModelGraph's.
  std::vector<InputHealth> inputs;
  std::vector<LayerHealth> layers;
  std::vector<OutputHealth> outputs;

  /// Whether the model does clearly better than a constant.
  bool hasLearnt() const { return loss < 0.85 * baseline; }
  /// The `Examination` of src/base/types/doctor.ts, without its findings.
  Json toJson() const;
};

/// With `onCopy`, it looks at the doctor's own copy of the weights, as earlier tasks left it.
Result<Examination> examine(const Context& context, DeviceQueue& queue, int most = kUsualSample, bool onCopy = false);

}  // namespace hg::doctor
