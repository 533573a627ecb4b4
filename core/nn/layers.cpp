#include "nn/layers.h"

#include <array>

#include "graph/ops.h"

namespace hg {
namespace {

Result<Value> dense(Layer& layer, Value x) {
  const int units = layer.options.integer("units", 1, kMaxExampleSize);
  const bool hasBias = layer.options.flag("bias", true);
  HG_TRY(layer.options.finish());
  if (x.rank() != 2) {
    return layer.options.refuse("expects a flat input but got ", exampleShape(x), "; add a flatten layer before it");
  }
  const int features = x.size(1);
  const Value y =
      matmul(x, HG_TRY(layer.weight("weight", {features, units}, layer.scaledInitializer(features, units))));
  return hasBias ? y + HG_TRY(layer.weight("bias", {units})) : y;
}

Result<Value> flatten(Layer& layer, Value x) {
  HG_TRY(layer.options.finish());
  return reshape(x, {x.size(0), static_cast<int>(elementCount(exampleShape(x)))});
}

constexpr std::array kLayerTypes{
    LayerType{"dense", dense},
    LayerType{"flatten", flatten},
};

}  // namespace

std::span<const LayerType> layerTypes() { return kLayerTypes; }

}  // namespace hg
