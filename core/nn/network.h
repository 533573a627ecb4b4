// A model's spec, checked, with what follows from it: shapes, weights and the loss.
#pragma once

#include <cstdint>
#include <vector>

#include "base/json.h"
#include "graph/graph.h"
#include "nn/losses.h"
#include "nn/weight.h"

namespace hg {

constexpr int kMaxInputRank = 4;

struct Network {
  Json spec;
  /// The shapes of one example.
  Shape input;
  Shape output;
  const Loss* loss = nullptr;
  std::vector<Weight> weights;
  /// The most values that an example has anywhere, which bounds the batch.
  int64_t widest = 1;

  /// The shape of one example's target. A label has no axes.
  Shape target() const { return loss->targets == TargetKind::label ? Shape{} : output; }
  /// The classes that an example may belong to; zero for a regression, or for several binary outputs.
  int classes() const;
};

/// Fails with `invalidSpec` or `tooLarge`, naming the place.
Result<Network> parseNetwork(const Json& spec);

/// The outputs for a batch: from [batch, ...input] to [batch, ...output].
Value forward(const Network& network, Value x);

}  // namespace hg
