// What becomes of the lengths of padded sequences on their way through a model, worked out on the host.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/model_graph.h"

namespace hg {

/// A length of n becomes floor((n * times + plus) / over).
struct LengthChange {
  int times = 1;
  int plus = 0;
  int over = 1;
};

/// One length that a layer makes or checks. Lengths are numbered: those of the inputs, and then one for each rule.
struct LengthRule {
  int layer = 0;
  int source = 0;
  LengthChange change = {};
  /// A length that the source must equal, or -1.
  int twin = -1;
};

struct LengthPlan {
  std::vector<LengthRule> rules;
  /// For each output, the number of its length, or -1 if it has no padding.
  std::vector<int> outputs;

  /// From one example's length at each input to that at each output; both are zero where there is no padding. Fails
  /// with `invalidData`, naming `example`, if the model could not take it alone: a layer leaves nothing of it, or joins
  /// sequences of two lengths.
  Result<std::vector<int>> apply(const ModelGraph& model, std::vector<int> lengths, int64_t example) const;
};

/// `isPadded` says which inputs come with lengths. Fails with `invalidData` if a layer cannot give each sequence what
/// it would give it alone, naming the layer and the cure.
Result<LengthPlan> planLengths(const ModelGraph& model, const std::vector<bool>& isPadded);

/// Fails with `invalidData` unless a loss can leave the padding of its output out. `targets` is their place.
Result<> checkTakesPadding(const Loss& loss, std::string_view targets);

}  // namespace hg
