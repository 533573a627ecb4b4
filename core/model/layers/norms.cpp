// Batch norm and layer norm, as PyTorch computes them. Variances are taken about the mean, in a second pass, since the
// mean of squares would lose them to rounding.
#include "graph/ops.h"
#include "model/layers/families.h"
#include "model/layers/spatial.h"

namespace hg::layers {
namespace {

/// What both norms do once they have their statistics.
struct Norm {
  double epsilon = 0;
  Value scale;
  Value bias;

  Value apply(Value centred, Value variance) const {
    const Value y = centred * (1 / sqrt(variance + epsilon)) * scale;
    return bias ? y + bias : y;
  }
};

/// Reads the options that are left, and declares the weights.
Result<Norm> readNorm(Layer& layer, Value x) {
  const double epsilon = layer.options.number("epsilon", {1e-12, 1}, kNormEpsilon);
  const bool hasBias = layer.options.flag("bias", true);
  HG_TRY(layer.options.finish());
  const Value scale = HG_TRY(layer.weight("weight", {x.size(-1)}, {.centre = 1}));
  layer.countFlops(x, hasBias ? 4 : 3);
  return Norm{epsilon, scale, hasBias ? HG_TRY(layer.weight("bias", {x.size(-1)})) : Value{}};
}

}  // namespace

Result<Value> batchNorm(Layer& layer, Value x) {
  const double momentum = layer.options.number("momentum", {0, 1}, 0.1);
  const Norm norm = HG_TRY(readNorm(layer, x));
  const Value runningMean = HG_TRY(layer.state("runningMean", {x.size(-1)}, {}));
  const Value runningVar = HG_TRY(layer.state("runningVar", {x.size(-1)}, {.centre = 1}));
  if (!layer.learns()) return norm.apply(x - runningMean, runningVar);

  Shape rows(x.rank(), 1);
  rows[0] = x.size(0);
  const Value mask = layer.forward->pass.mask;
  const Value isReal = mask ? reshape(mask, rows) : constant(*x.graph, 1, rows);
  const auto sumOfReal = [&](Value values) { return reduceSum(select(isReal, values, 0), axesBeforeChannels(x, 0)); };
  const int64_t cells = elementCount(exampleShape(x)) / x.size(-1);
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
  const Value bounded = mask ? select(isReal, centred, stopGradient(slice(centred, 0, 0, 1))) : centred;
  return norm.apply(bounded, select(hasSpread, squares / divisor, runningVar));
}

Result<Value> layerNorm(Layer& layer, Value x) {
  const Norm norm = HG_TRY(readNorm(layer, x));
  const auto mean = [&](Value values) { return reduceSum(values, {-1}, true) * (1.0 / x.size(-1)); };
  const Value centred = x - mean(x);
  layer.countFlops(x, 3);
  return norm.apply(centred, mean(centred * centred));
}

}  // namespace hg::layers
