// How far a model's training has come. With the model's tensors, it decides every later step.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/optimizers.h"

namespace hg {

/// What learn() takes over from the last fit.
struct FitConfig {
  int batchSize = 32;
  /// Zero for no clipping.
  double clipNorm = 0;
  /// Empty for equal weights.
  std::vector<double> classWeights = {};
};

struct TrainState {
  uint64_t seed = 0;
  /// That of the last fit, if there was one.
  std::optional<Optimizer> optimizer = {};
  /// The steps that the optimiser has taken since its state was reset.
  int64_t step = 0;
  /// The epochs begun, which picks the next order of rows and the random keys. After an abort, both are thus new.
  int64_t epochs = 0;
  FitConfig config = {};
  /// While only learn() has trained the weights: the rows that its batches have had. Zero once they come from
  /// elsewhere.
  int onlineBatch = 1;

  /// Whether training with `next` goes on from the present optimiser's state.
  bool continuesWith(const Optimizer& next) const {
    return optimizer && optimizer->type == next.type && (optimizer->proximal > 0) == (next.proximal > 0);
  }
  /// Makes `next` the optimiser. The caller resets the slots unless continuesWith() held.
  void adopt(const Optimizer& next) {
    if (!continuesWith(next)) step = 0;
    optimizer = next;
  }
};

}  // namespace hg
