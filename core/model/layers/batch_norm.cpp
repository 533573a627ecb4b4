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

  const Value mask = layer.realRows();
  const Value isRealRow = alongBatch(mask ? mask : constant(*x.graph(), 1, {x.size(0)}), x);
  const Value isReal = layer.lengths ? isRealRow * realSteps(x, layer.lengths) : isRealRow;
  const auto sumOfReal = [&](Value values) { return reduceSum(select(isReal, values, 0), axesBeforeChannels(x, 0)); };
  const int64_t cells = elementCount(exampleShape(x)) / x.size(-1) / isReal.size(1);
  const Value count = sumAll(isReal) * static_cast<double>(cells);

  // One value has no spread. Such a batch takes the running statistics, and so leaves them as they are.
  const Value hasSpread = less(1, count);
  const Value divisor = max(count, 2);
  const Value mean = select(hasSpread, sumOfReal(x) / divisor, runningMean);
  const Value centred = x - mean;
  const Value squares = sumOfReal(centred * centred);
  const Value unbiased = select(hasSpread, squares / (divisor - 1), runningVar);
  layer.update("runningMean", runningMean + ((mean - runningMean) * momentum));
  layer.update("runningVar", runningVar + ((unbiased - runningVar) * momentum));
  // The statistics do not bound an unused row, which could overflow further on. So it repeats the first.
  const Value bounded = mask ? select(isRealRow, centred, stopGradient(slice(centred, 0, 0, 1))) : centred;
  return norm.apply(fillPadding(bounded, layer.lengths), select(hasSpread, squares / divisor, runningVar));
}

const LayerDef kBatchNorm{.types = {"batchNorm"},
                          .create = makeLayer<BatchNorm>,
                          .steps = StepRule::eachStep,
                          .pytorch = {kTorchTensors, FeatureOrder::kept, 2}};

}  // namespace hg::layers
