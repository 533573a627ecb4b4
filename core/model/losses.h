// The table of losses. Each also says what its targets are, and how outputs become predictions.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "base/options.h"
#include "graph/graph.h"

namespace hg {

enum class TargetKind : uint8_t {
  /// A class index for each vector along the outputs' last axis.
  label,
  /// A number from 0 to 1 for each output.
  probability,
  /// Any number for each output.
  value,
};

/// A loss, fitted to a network's output. Its functions take outputs [batch, ...output] and targets [batch, values].
struct Loss {
  std::string_view name;
  /// The shapes of one example. A single label has no axes.
  Shape output;
  Shape target;
  TargetKind targets = TargetKind::value;
  /// The classes that a target may name; zero for a regression, or for several binary outputs.
  int classes = 0;
  /// An example's loss is the mean of this many terms: one for each label of a sequence.
  int terms = 1;
  /// The most values that an example has inside the loss, if that is more than in the network.
  int64_t widest = 1;

  /// Each term: [batch * terms].
  std::function<Value(Value outputs, Value targets)> measure;
  /// [batch, values].
  Value (*predict)(Value outputs) = nullptr;
  /// 1 for each label that is classed correctly: [batch, labels]. Null for a regression.
  Value (*correct)(Value outputs, Value targets) = nullptr;

  /// Whether each term belongs to one class, so that classes can be weighed.
  bool weighsClasses() const { return classes > 0 && elementCount(target) == terms; }
};

/// Reads a name, or an object with a `type` and options. Fails with `invalidSpec`.
Result<Loss> parseLoss(const Json& spec, const Shape& output);

/// Gives a loss whose `output` is set the targets, predictions and accuracy that go with a kind of target.
Result<> expectTargets(const Options& options, Loss& loss, TargetKind kind);

/// From [batch, ...] to [batch, values].
Value flatRows(Value batch);

}  // namespace hg
