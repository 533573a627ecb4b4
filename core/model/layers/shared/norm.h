// What batch norm and layer norm have in common. Both are as PyTorch computes them. Variances are taken about the mean,
// in a second pass, since the mean of squares would lose them to rounding.
#pragma once

#include "model/layer_builder.h"

namespace hg::layers {

/// What both norms do once they have their statistics.
struct NormWeights {
  double epsilon = 0;
  Value scale;
  Value bias;

  /// What a centred value is multiplied by.
  Value gain(Value variance) const;
  Value apply(Value centred, Value variance) const;
};

struct Norm : Layer {
  double epsilon = 1e-5;
  bool bias = true;

  void declare(Fields& f) override;
  Result<NormWeights> weightsFor(const LayerBuilder& layer, Value x) const;
};

}  // namespace hg::layers
