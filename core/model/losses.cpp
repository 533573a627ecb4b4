#include "model/losses.h"

#include <array>

#include "graph/ops.h"
#include "model/custom/loss.h"

namespace hg {
namespace {

/// exp(x) for x <= 0, with no gradient below e^-25. Float32 cannot see so little beside 1, and the squares of such
/// gradients are denormal, which wasm computes a hundred times more slowly.
Value expWithoutTail(Value x) { return exp(max(x, -25)); }

Value rowMean(Value x) { return reduceSum(x, {1}) * (1.0 / x.size(1)); }

/// A row of logits for each label: [labels, classes].
Value logitRows(Value outputs) {
  const int classes = outputs.size(-1);
  return reshape(outputs, {static_cast<int>(elementCount(outputs.shape()) / classes), classes});
}

/// Logits whose largest is zero. The shift cancels in a softmax, so it needs no gradient.
Value shiftToZero(Value logits) { return logits - stopGradient(reduceMax(logits, {1}, true)); }

Value crossEntropy(Value outputs, Value labels, double smoothing) {
  const Value shifted = shiftToZero(logitRows(outputs));
  const Value isLabel = equal(iota(*outputs.graph, shifted.shape(), 1), reshape(labels, {shifted.size(0), 1}));
  const Value picked = smoothing > 0 ? shifted * ((isLabel * (1 - smoothing)) + (smoothing / shifted.size(1)))
                                     : select(isLabel, shifted, 0);
  return log(reduceSum(expWithoutTail(shifted), {1})) - reduceSum(picked, {1});
}

Value softmax(Value outputs) {
  const Value exponentials = exp(shiftToZero(logitRows(outputs)));
  return flatRows(reshape(exponentials / reduceSum(exponentials, {1}, true), outputs.shape()));
}

Value picksLabel(Value outputs, Value labels) {
  const Value picks = argmax(logitRows(outputs), {1});
  return reshape(equal(picks, reshape(labels, picks.shape())), labels.shape());
}

/// max(z, 0) - z y + log(1 + exp(-|z|)). One comparison decides both kinks, so that they cancel at z = 0.
Value binaryCrossEntropy(Value logits, Value targets) {
  const Value isPositive = less(0, logits);
  const Value minusMagnitude = select(isPositive, -logits, logits);
  return rowMean((logits * (isPositive - targets)) + log(1 + expWithoutTail(minusMagnitude)));
}

Value chances(Value outputs) { return sigmoid(flatRows(outputs)); }

Value picksSide(Value outputs, Value targets) { return equal(less(0, flatRows(outputs)), less(0.5, targets)); }

Result<> readCrossEntropy(Options& options, Loss& loss) {
  const double smoothing = options.number("labelSmoothing", Range::fraction(), 0);
  HG_TRY(expectTargets(options, loss, TargetKind::label));
  loss.terms = static_cast<int>(elementCount(loss.target));
  loss.measure = [smoothing](Value outputs, Value labels) { return crossEntropy(outputs, labels, smoothing); };
  return {};
}

Result<> readBinaryCrossEntropy(Options& options, Loss& loss) {
  const double smoothing = options.number("labelSmoothing", Range::fraction(), 0);
  loss.measure = [smoothing](Value outputs, Value targets) {
    return binaryCrossEntropy(flatRows(outputs),
                              smoothing > 0 ? (targets * (1 - smoothing)) + (smoothing / 2) : targets);
  };
  return expectTargets(options, loss, TargetKind::probability);
}

Result<> readSquaredError(Options& options, Loss& loss) {
  loss.measure = [](Value outputs, Value targets) {
    const Value error = flatRows(outputs) - targets;
    return rowMean(error * error);
  };
  return expectTargets(options, loss, TargetKind::value);
}

Result<> readAbsoluteError(Options& options, Loss& loss) {
  loss.measure = [](Value outputs, Value targets) {
    // Times its sign, so that an exact answer has no gradient.
    const Value error = flatRows(outputs) - targets;
    return rowMean(error * (less(0, error) - less(error, 0)));
  };
  return expectTargets(options, loss, TargetKind::value);
}

Result<> readHuber(Options& options, Loss& loss) {
  const double delta = options.number("delta", Range::positive(), 1);
  loss.measure = [delta](Value outputs, Value targets) {
    // The clamped error is also the slope, on both pieces.
    const Value error = flatRows(outputs) - targets;
    const Value slope = stopGradient(min(max(error, -delta), delta));
    return rowMean(slope * (error - (0.5 * slope)));
  };
  return expectTargets(options, loss, TargetKind::value);
}

struct LossType {
  std::string_view name;
  Result<> (*read)(Options& options, Loss& loss);
};

constexpr std::array kLossTypes{
    LossType{"crossEntropy", readCrossEntropy},
    LossType{"binaryCrossEntropy", readBinaryCrossEntropy},
    LossType{"mse", readSquaredError},
    LossType{"mae", readAbsoluteError},
    LossType{"huber", readHuber},
    LossType{"custom", readCustomLoss},
};

}  // namespace

Value flatRows(Value batch) {
  return reshape(batch, {batch.size(0), static_cast<int>(elementCount(batch.shape()) / batch.size(0))});
}

Result<> expectTargets(const Options& options, Loss& loss, TargetKind kind) {
  loss.targets = kind;
  loss.target = loss.output;
  loss.predict = flatRows;
  if (kind == TargetKind::probability) {
    loss.classes = elementCount(loss.output) == 1 ? 2 : 0;
    loss.predict = chances;
    loss.correct = picksSide;
  }
  if (kind != TargetKind::label) return {};
  if (loss.output.empty() || loss.output.back() < 2) {
    return options.refuse("expects one output for each of at least 2 classes, but got ", loss.output,
                          "; end with a dense layer of that many units, or use binaryCrossEntropy");
  }
  loss.classes = loss.output.back();
  loss.target.pop_back();
  loss.predict = softmax;
  loss.correct = picksLabel;
  return {};
}

Result<Loss> parseLoss(const Json& spec, const Shape& output) {
  // A bare name is read as the spec's own option, and stands for the loss with its defaults.
  const bool bare = !spec.isObject();
  Json object = bare ? Json::object() : spec;
  if (bare && !spec.isNull()) object.set("loss", spec);
  Options options(object, bare ? "spec" : "loss", "invalidSpec");
  const LossType* type = HG_TRY(options.row(bare ? "loss" : "type", kLossTypes));
  options.setPlace(cat("loss (", type->name, ")"));
  Loss loss;
  loss.name = type->name;
  loss.output = output;
  HG_TRY(type->read(options, loss));
  HG_TRY(options.finish());
  return loss;
}

}  // namespace hg
