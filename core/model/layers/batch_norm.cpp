#include "model/layers/batch_norm.h"

#include <array>

#include "model/layers/shared/sliding.h"
#include "model/padding.h"

namespace hg::layers {
namespace {

constexpr std::array kTorchTensors{TorchTensor{"runningMean", "running_mean"},
                                   TorchTensor{"runningVar", "running_var"}};

}  // namespace

void BatchNorm::declare(Fields& f) {
  f.title("BatchNormLayer",
          "Normalises each channel over the batch in training, and by running statistics otherwise or when frozen.",
          R"({"family": "regularizer"})");
  f.add("momentum", momentum).range(0, 1).help("A batch's share in the running statistics, as in PyTorch.");
  Norm::declare(f);
}

Result<Value> BatchNorm::build(LayerBuilder& layer, Value x) const {
  const NormWeights norm = HG_TRY(weightsFor(layer, x));
  const Value runningMean = HG_TRY(layer.statistic("runningMean", {x.size(-1)}));
  const Value runningVar = HG_TRY(layer.statistic("runningVar", {x.size(-1)}, {.centre = 1}));
  if (!layer.learns()) return norm.apply(x - runningMean, runningVar);

  // Each example's mean and squares come first, while it is in the cache, and are then joined (Chan et al., 1979).
  // Squares about a mean do not change with that mean, so no gradient goes that way.
  const Value mask = layer.realRows();
  const Value isReal = alongBatch(mask ? mask : constant(*x.graph(), 1, {x.size(0)}), x);
  const auto sumOfCells = [&](Value values) {
    return reduceSum(fillPadding(values, layer.lengths), axesBeforeChannels(x, 1), true);
  };
  const auto sumOfRows = [&](Value values) { return reduceSum(select(isReal, values, 0), axesBeforeChannels(x, 0)); };
  const int64_t positions = elementCount(exampleShape(x)) / x.size(-1);
  const int64_t perStep = positions / x.size(1);
  const Value cells = layer.lengths ? alongBatch(layer.lengths, x) * static_cast<double>(perStep)
                                    : constant(*x.graph(), static_cast<float>(positions), isReal.shape());
  const Value count = sumAll(isReal * cells);
  const Value ownSum = sumOfCells(x);
  const Value ownMean = positions == 1 ? x : ownSum / max(cells, 1);
  const auto squared = [](Value values) { return values * values; };
  const Value within = positions == 1 ? constant(*x.graph(), 0) : sumOfCells(squared(x - stopGradient(ownMean)));

  // One value has no spread. Such a batch takes the running statistics, and so leaves them as they are.
  const Value hasSpread = less(1, count);
  const Value divisor = max(count, 2);
  const Value mean = select(hasSpread, sumOfRows(ownSum) / divisor, runningMean);
  const Value centre = stopGradient(mean);
  const Value ownSquares = (squared(ownMean - centre) * cells) + within;
  const Value squares = sumOfRows(ownSquares);
  const Value unbiased = select(hasSpread, squares / (divisor - 1), runningVar);
  layer.update("runningMean", runningMean + ((mean - runningMean) * momentum));
  layer.update("runningVar", runningVar + ((unbiased - runningVar) * momentum));

  const Value gain = norm.gain(select(hasSpread, squares / divisor, runningVar));
  // The difference is zero. It carries the mean's gradient, from the same sum as the bias's.
  const Value drift = (centre - mean) * gain;
  const Value shift = norm.bias ? drift + norm.bias : drift;
  // The statistics do not bound an unused row, which could overflow further on. So its own spread scales it down.
  const Value ownGain =
      mask ? select(isReal, gain, stopGradient(norm.gain((ownSquares / max(cells, 1)) + (squares / divisor)))) : gain;
  return (fillPadding(x - centre, layer.lengths) * ownGain) + broadcast(shift, ownGain.shape());
}

const LayerDef kBatchNorm{.types = {"batchNorm"},
                          .create = makeLayer<BatchNorm>,
                          .steps = StepRule::eachStep,
                          .pytorch = {kTorchTensors, FeatureOrder::kept, 2}};

}  // namespace hg::layers
