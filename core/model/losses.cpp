#include "model/losses.h"

#include <algorithm>
#include <array>

#include "graph/ops.h"
#include "model/custom/loss.h"
#include "model/padding.h"

namespace hg {

struct LossType {
  std::string_view name;
  void (*declare)(Fields& f, LossOptions& options);
  Result<> (*build)(const LossOptions& options, const Place& place, Loss& loss);
};

namespace {

/// exp(x) for x <= 0, with no gradient below e^-25. Float32 cannot see so little beside 1, and the squares of such
/// gradients are denormal, which wasm computes a hundred times more slowly.
Value expWithoutTail(Value x) { return exp(max(x, -25)); }

/// A row of logits for each label: [labels, classes].
Value logitRows(Value outputs) {
  const int classes = outputs.size(-1);
  return reshape(outputs, {static_cast<int>(elementCount(outputs.shape()) / classes), classes});
}

/// Logits whose largest is zero. The shift cancels in a softmax, so it needs no gradient.
Value shiftToZero(Value logits) { return logits - stopGradient(reduceMax(logits, {1}, true)); }

/// Whether targets hold a probability for each class, and not a class index.
bool areSoft(Value outputs, Value targets) { return elementCount(targets.shape()) == elementCount(outputs.shape()); }

Value crossEntropy(Value outputs, Value targets, double smoothing) {
  const Value shifted = shiftToZero(logitRows(outputs));
  const Value logSum = log(reduceSum(expWithoutTail(shifted), {1}));
  const auto smoothed = [&](Value chances) { return (chances * (1 - smoothing)) + (smoothing / shifted.size(1)); };
  if (areSoft(outputs, targets)) {
    const Value chances = smoothed(reshape(targets, shifted.shape()));
    return (logSum * reduceSum(chances, {1})) - reduceSum(shifted * chances, {1});
  }
  const Value isLabel = equal(iota(*outputs.graph(), shifted.shape(), 1), reshape(targets, {shifted.size(0), 1}));
  return logSum - reduceSum(smoothing > 0 ? shifted * smoothed(isLabel) : select(isLabel, shifted, 0), {1});
}

Value softmax(Value outputs) {
  const Value exponentials = exp(shiftToZero(logitRows(outputs)));
  return flatRows(reshape(exponentials / reduceSum(exponentials, {1}, true), outputs.shape()));
}

Value picksLabel(Value outputs, Value targets) {
  const Value logits = logitRows(outputs);
  const Value picks = argmax(logits, {1});
  const Value labels =
      areSoft(outputs, targets) ? argmax(reshape(targets, logits.shape()), {1}) : reshape(targets, picks.shape());
  return reshape(equal(picks, labels), {outputs.size(0), picks.size(0) / outputs.size(0)});
}

/// max(z, 0) - z y + log(1 + exp(-|z|)). One comparison decides both kinks, so that they cancel at z = 0.
Value binaryCrossEntropy(Value logits, Value targets) {
  const Value isPositive = less(0, logits);
  const Value minusMagnitude = select(isPositive, -logits, logits);
  return (logits * (isPositive - targets)) + log(1 + expWithoutTail(minusMagnitude));
}

Value chances(Value outputs) { return sigmoid(flatRows(outputs)); }

Value picksSide(Value outputs, Value targets) { return equal(less(0, flatRows(outputs)), less(0.5, targets)); }

void declareCrossEntropy(Fields& f, LossOptions& options) {
  f.title("CrossEntropyLoss", "Takes a logit for each class, or for each binary label. `predict` gives probabilities.");
  f.add("labelSmoothing", options.labelSmoothing)
      .range(Range::fraction())
      .help("The share of each target that is spread evenly over all classes.");
}

Result<> buildCrossEntropy(const LossOptions& options, const Place& place, Loss& loss) {
  loss.takesSoftLabels = true;
  loss.measure = [smoothing = options.labelSmoothing](Value outputs, Value targets) {
    return crossEntropy(outputs, targets, smoothing);
  };
  return expectTargets(place, loss, TargetKind::label);
}

Result<> buildBinaryCrossEntropy(const LossOptions& options, const Place& place, Loss& loss) {
  loss.measure = [smoothing = options.labelSmoothing](Value outputs, Value targets) {
    return binaryCrossEntropy(flatRows(outputs),
                              smoothing > 0 ? (targets * (1 - smoothing)) + (smoothing / 2) : targets);
  };
  return expectTargets(place, loss, TargetKind::probability);
}

void declareSquaredError(Fields& f, LossOptions& /*options*/) {
  f.title("SquaredErrorLoss", "The mean squared error.");
}

Result<> buildSquaredError(const LossOptions& /*options*/, const Place& place, Loss& loss) {
  loss.measure = [](Value outputs, Value targets) {
    const Value error = flatRows(outputs) - targets;
    return error * error;
  };
  return expectTargets(place, loss, TargetKind::value);
}

void declareAbsoluteError(Fields& f, LossOptions& /*options*/) {
  f.title("AbsoluteErrorLoss", "The mean absolute error.");
}

Result<> buildAbsoluteError(const LossOptions& /*options*/, const Place& place, Loss& loss) {
  loss.measure = [](Value outputs, Value targets) {
    // Times its sign, so that an exact answer has no gradient.
    const Value error = flatRows(outputs) - targets;
    return error * (less(0, error) - less(error, 0));
  };
  return expectTargets(place, loss, TargetKind::value);
}

void declareHuber(Fields& f, LossOptions& options) {
  f.title("HuberLoss", "Half the squared error up to `delta`, and linear beyond.");
  f.add("delta", options.delta).range(Range::positive()).help("The error at which the loss becomes linear.");
}

Result<> buildHuber(const LossOptions& options, const Place& place, Loss& loss) {
  loss.measure = [delta = options.delta](Value outputs, Value targets) {
    // The clamped error is also the slope, on both pieces.
    const Value error = flatRows(outputs) - targets;
    const Value slope = stopGradient(min(max(error, -delta), delta));
    return slope * (error - (0.5 * slope));
  };
  return expectTargets(place, loss, TargetKind::value);
}

constexpr std::array kLossTypes{
    LossType{"crossEntropy", declareCrossEntropy, buildCrossEntropy},
    LossType{"binaryCrossEntropy", declareCrossEntropy, buildBinaryCrossEntropy},
    LossType{"mse", declareSquaredError, buildSquaredError},
    LossType{"mae", declareAbsoluteError, buildAbsoluteError},
    LossType{"huber", declareHuber, buildHuber},
    LossType{"custom", declareCustomLoss, buildCustomLoss},
};

/// Whether `shape` begins with the axes of `head`. A last axis of one makes no difference.
bool beginsWith(const Shape& shape, Shape head) {
  while (!head.empty() && head.back() == 1) head.pop_back();
  return head.size() <= shape.size() && std::equal(head.begin(), head.end(), shape.begin());
}

}  // namespace

void LossOptions::declare(Fields& f) {
  f.title("Loss", "What training makes small: a name, or an object with options.");
  f.tag("type", type, kLossTypes, Tag::shorthand);
  type->declare(f, *this);
  f.add("ignore", ignore)
      .range(-Range::kUnbounded)
      .help("A target that counts for nothing, in the loss or in any metric, such as -100 for a missing label.");
  f.add("normalize", normalize)
      .help(
          "Whether a batch's loss is divided by the sum of its weights. If not, it is the mean of each weight times "
          "its "
          "loss, and sample weights may be negative.");
}

bool Loss::takesWeights(const Shape& shape) const { return beginsWith(terms, shape) && beginsWith(target, shape); }

Value flatRows(Value batch) {
  return reshape(batch, {batch.size(0), static_cast<int>(elementCount(batch.shape()) / batch.size(0))});
}

Result<> expectTargets(const Place& place, Loss& loss, TargetKind kind) {
  loss.targets = kind;
  loss.terms = loss.target = loss.output;
  loss.predict = flatRows;
  if (kind == TargetKind::probability) {
    loss.classes = elementCount(loss.output) == 1 ? 2 : 0;
    loss.predict = chances;
    loss.correct = picksSide;
  }
  if (kind != TargetKind::label) return {};
  if (loss.output.empty() || loss.output.back() < 2) {
    return place.refuse("expects one output for each of at least 2 classes, but got ", loss.output,
                        "; end with a dense layer of that many units, or use binaryCrossEntropy");
  }
  loss.classes = loss.output.back();
  loss.target.pop_back();
  loss.terms = loss.target;
  loss.predict = softmax;
  loss.correct = picksLabel;
  return {};
}

Result<Loss> parseLoss(const Json& spec, const Shape& output) {
  if (spec.isNull()) {
    return fail("invalidSpec", "spec: loss is missing; give one of ", join(schema::namesOf(kLossTypes), ", "));
  }
  const LossOptions options = HG_TRY(readAs<LossOptions>(spec, {"loss", "invalidSpec"}));
  const Place typed{cat("loss (", options.type->name, ")"), "invalidSpec"};
  Loss loss;
  loss.name = options.type->name;
  loss.output = output;
  loss.ignore = options.ignore;
  loss.normalizes = options.normalize;
  HG_TRY(options.type->build(options, typed, loss));
  if (loss.ignore && !loss.takesWeights(loss.target)) {
    return typed.refuse("ignore needs a loss for each target, of shape ", loss.target, ", but the function gives ",
                        loss.terms, "; leave the mean to homegrad");
  }
  return loss;
}

Value predictionsOf(const Loss& loss, const Flow& output) {
  const Value predictions = loss.predict(output.value);
  if (!output.lengths) return predictions;
  return flatRows(fillPadding(reshape(predictions, output.value.shape()), output.lengths));
}

}  // namespace hg
