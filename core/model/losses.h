// The table of losses. Each also says what its targets are, and how outputs become predictions.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "base/schema.h"
#include "graph/graph.h"
#include "model/pass.h"
#include "model/traced_function.h"

namespace hg {

enum class TargetKind : uint8_t {
  /// Any number for each output.
  value,
  /// A class index for each vector along the outputs' last axis.
  label,
  /// A number from 0 to 1 for each output.
  probability,
};

struct LossType;

/// A loss as a spec gives it. Each type reads only its own options.
struct LossOptions {
  const LossType* type = nullptr;
  std::optional<float> ignore;
  bool normalize = true;
  double labelSmoothing = 0;
  double delta = 1;
  TargetKind targets = TargetKind::value;
  Shape targetShape;
  TracedFunction function;

  void declare(Fields& f);
};

/// A loss, fitted to a network's output. Its functions take outputs [batch, ...output] and targets [batch, values].
struct Loss {
  std::string_view name;
  /// The shapes of one example. A single label has no axes.
  Shape output;
  Shape target;
  /// An example's loss is the mean of terms of this shape: one for each label, or else for each output.
  Shape terms;
  TargetKind targets = TargetKind::value;
  /// The classes that a target may name; zero for a regression, or for several binary outputs.
  int classes = 0;
  /// Whether a label may also be given as a probability for each class.
  bool takesSoftLabels = false;
  /// A target whose term does not count.
  std::optional<float> ignore;
  /// Whether a batch's loss is divided by the sum of its weights, and not by the number of its terms.
  bool normalizes = true;
  /// The most values that an example has inside the loss, if that is more than in the network.
  int64_t widest = 1;

  /// Each term: [batch * labels] for crossEntropy, and otherwise [batch, terms].
  std::function<Value(Value outputs, Value targets)> measure;
  /// The same for a padded output, where a user's function may look across steps. Others have none. Fails, for any
  /// batch or for none, if it cannot leave the padding out.
  std::function<Result<Value>(const Flow& output, Value targets)> measurePadded;
  /// [batch, values].
  Value (*predict)(Value outputs) = nullptr;
  /// 1 for each label that is classed correctly: [batch, labels]. Null for a regression.
  Value (*correct)(Value outputs, Value targets) = nullptr;

  /// Whether weights of this shape, for one example, pair off with the first axes of its terms and of its target.
  bool takesWeights(const Shape& shape) const;
  /// Whether each term belongs to one class, so that classes can be weighed.
  bool weighsClasses() const { return classes > 0 && takesWeights(target); }
};

/// Reads a name, or an object with a `type` and options. Fails with `invalidSpec`.
Result<Loss> parseLoss(const Json& spec, const Shape& output);

/// Gives a loss whose `output` is set the targets, terms, predictions and accuracy that go with a kind of target.
Result<> expectTargets(const Place& place, Loss& loss, TargetKind kind);

/// What predict() gives for a network's output, with zeros in its padding: [batch, values].
Value predictionsOf(const Loss& loss, const Flow& output);

/// From [batch, ...] to [batch, values].
Value flatRows(Value batch);

}  // namespace hg
