// The dense layer, and those that only rearrange or activate.
#include <algorithm>

#include "graph/ops.h"
#include "model/layers/families.h"

namespace hg::layers {

Result<Value> dense(Layer& layer, Value x) {
  const int units = layer.options.integer("units", 1, kMaxExampleSize);
  const bool hasBias = layer.options.flag("bias", true);
  layer.readMatrixOptions();
  HG_TRY(layer.options.finish());
  const int features = x.size(-1);
  const Value y = matmul(x, HG_TRY(layer.matrix("weight", {features, units}, features, units)));
  layer.countFlops(y, (2 * features) + (hasBias ? 1 : 0));
  return hasBias ? y + HG_TRY(layer.weight("bias", {units})) : y;
}

Result<Value> flatten(Layer& layer, Value x) {
  HG_TRY(layer.options.finish());
  return reshape(x, {x.size(0), static_cast<int>(elementCount(exampleShape(x)))});
}

Result<Value> reshapeExample(Layer& layer, Value x) {
  Shape shape;
  for (const double size : layer.options.numbers("shape", Range::whole(-1, kMaxExampleSize), kMaxExampleRank)) {
    shape.push_back(static_cast<int>(size));
  }
  if (std::ranges::count(shape, 0) > 0 || std::ranges::count(shape, -1) > 1) {
    layer.options.expect("shape", "a list of sizes from 1, of which one may be -1");
  }
  HG_TRY(layer.options.finish());
  const int64_t count = elementCount(exampleShape(x));
  if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
    *open = 1;
    *open = static_cast<int>(std::max<int64_t>(count / elementCount(shape), 1));
  }
  if (elementCount(shape) != count) {
    return layer.options.refuse("cannot turn ", exampleShape(x), " into ", quote(layer.options.raw("shape")),
                                "; give sizes whose product is ", count);
  }
  return reshape(x, batchShape(x, shape));
}

Result<Value> activation(Layer& layer, Value x) {
  HG_TRY(layer.options.finish());
  HG_TRY(layer.options.row("activation", activations()));  // Elsewhere it is optional.
  return x;
}

}  // namespace hg::layers
