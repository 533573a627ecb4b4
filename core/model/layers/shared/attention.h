// What self-attention and cross-attention have in common: all but the projections of their inputs.
#pragma once

#include "model/layer_builder.h"

namespace hg::layers {

/// Projected inputs, each [batch, steps, heads, features of a head].
struct AttentionParts {
  Value queries;
  Value keys;
  Value values;
  /// Of the keys and values, if they are padded.
  Value lengths = {};
  /// Whether a query sees only the keys up to its own step.
  bool isCausal = false;
};

struct Attention : Layer {
  int heads = 1;
  bool bias = true;

  void declare(Fields& f) override;
  /// Checks the queries, and gives the features of one head.
  Result<int> headWidth(const LayerBuilder& layer, Value queries, int keys) const;
  /// Mixes the values, and projects them to [batch, steps, features].
  Result<Value> attend(const LayerBuilder& layer, const AttentionParts& parts) const;
};

}  // namespace hg::layers
