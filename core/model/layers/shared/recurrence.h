// What GRU and LSTM have in common: their options, their weights, and the loop over time. The equations and the order
// of gates are PyTorch's.
#pragma once

#include <array>

#include "model/layer_builder.h"

namespace hg::layers {

/// [batch, units] each. A GRU has no cell.
struct RecurrentState {
  Value hidden;
  Value cell = {};
};

struct RecurrentCell {
  int gates;
  /// The arithmetic of next() for each unit.
  int flops;
  bool hasCell = false;
  /// Whether next() reads only the sum of the two maps. Both biases are then added outside the loop.
  bool onlyAddsMaps = false;
  /// `fromInput` and `fromState` are the two affine maps, [batch, gates, units].
  RecurrentState (*next)(Value fromInput, Value fromState, RecurrentState state);
};

struct Recurrence : Layer {
  int units = 1;
  bool sequence = false;
  bool reverse = false;
  bool bias = true;

  void declare(Fields& f) override;
  Result<Value> recur(LayerBuilder& layer, Value x, const RecurrentCell& cell) const;
};

inline constexpr auto kRecurrentTensors = std::to_array<TorchTensor>({{"weight", "weight_ih", true},
                                                                      {"recurrentWeight", "weight_hh", true},
                                                                      {"bias", "bias_ih"},
                                                                      {"recurrentBias", "bias_hh"}});

}  // namespace hg::layers
