#include "model/layers/shared/reshaping.h"

namespace hg::layers {

Result<Value> reshapeAsBefore(LayerBuilder& layer, Value x) {
  Shape shape = layer.node.output;
  layer.isStreamable = elementCount(shape) / shape[0] == elementCount(exampleShape(x)) / x.size(1);
  if (layer.isStreamable) {
    shape[0] = x.size(1);
  } else if (layer.lengths) {
    return layer.refuse("would mix the steps of ", exampleShape(x), " and their padding into ", shape,
                        "; sum up the steps with globalAvgPool, globalMaxPool or a recurrence, or keep the first axis");
  }
  return reshape(x, batchShape(x, shape));
}

}  // namespace hg::layers
