// All of a model that is not a tensor: its network, and how far its training has come. The tensors are on a device.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "nn/network.h"
#include "nn/optimizers.h"

namespace hg {

struct Model {
  Network network;
  uint64_t seed = 0;
  /// That of the last fit, if there was one.
  std::optional<Optimizer> optimizer = {};
  /// The steps that the optimiser has taken since its state was reset.
  int64_t step = 0;
  /// The epochs begun, which picks the next order of rows. After an abort, training thus goes on in a new order.
  int64_t epochs = 0;

  /// Whether training with `next` goes on from the present optimiser's state.
  bool continuesWith(const Optimizer& next) const { return optimizer && optimizer->type == next.type; }
  /// Makes `next` the optimiser. The caller resets the slots unless continuesWith() held.
  void adopt(const Optimizer& next);
};

std::vector<Source> weightSources(const Network& network);
std::vector<Source> slotSources(const Network& network, const Optimizer& optimizer);
/// The weights, and then the present optimiser's slots.
std::vector<Source> stateSources(const Model& model);

}  // namespace hg
