#include "model/layers.h"

#include <array>

#include "model/custom/layer.h"
#include "model/layers/families.h"

namespace hg {
namespace {

template <Result<Value> (*kBuild)(Layer&, Value, int), int kAxes>
Result<Value> along(Layer& layer, Value x) {
  return kBuild(layer, x, kAxes);
}

constexpr std::array kLayerTypes{
    LayerType{"dense", layers::dense},
    LayerType{"flatten", layers::flatten},
    LayerType{"reshape", layers::reshapeExample},
    LayerType{"activation", layers::activation},
    LayerType{"conv1d", along<layers::conv, 1>},
    LayerType{"conv2d", along<layers::conv, 2>},
    LayerType{"convTranspose1d", along<layers::convTranspose, 1>},
    LayerType{"convTranspose2d", along<layers::convTranspose, 2>},
    LayerType{"maxPool1d", along<layers::maxPool, 1>},
    LayerType{"maxPool2d", along<layers::maxPool, 2>},
    LayerType{"avgPool1d", along<layers::avgPool, 1>},
    LayerType{"avgPool2d", along<layers::avgPool, 2>},
    LayerType{"globalMaxPool", layers::globalMaxPool},
    LayerType{"globalAvgPool", layers::globalAvgPool},
    LayerType{"batchNorm", layers::batchNorm},
    LayerType{"layerNorm", layers::layerNorm},
    LayerType{"dropout", layers::dropout},
    LayerType{"residual", layers::residual},
    LayerType{"parallel", layers::parallel},
    LayerType{"embedding", layers::embedding},
    LayerType{"positionEmbedding", layers::positionEmbedding},
    LayerType{"gru", layers::gru},
    LayerType{"lstm", layers::lstm},
    LayerType{"selfAttention", layers::selfAttention},
    LayerType{"upsample1d", along<layers::upsample, 1>},
    LayerType{"upsample2d", along<layers::upsample, 2>},
    LayerType{"randomShift", layers::randomShift},
    LayerType{"randomFlip", layers::randomFlip},
    LayerType{"randomBrightness", layers::randomBrightness},
    LayerType{"randomNoise", layers::randomNoise},
    LayerType{"custom", customLayer},
};

}  // namespace

std::span<const LayerType> layerTypes() { return kLayerTypes; }

}  // namespace hg
