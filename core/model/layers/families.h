// The function of each layer, by the file that holds it. All have the signature of LayerType::build, and those that
// slide along `axes` spatial axes take that number too.
#pragma once

#include "model/forward.h"

namespace hg::layers {

// basic.cpp
Result<Value> dense(Layer& layer, Value x);
Result<Value> flatten(Layer& layer, Value x);
Result<Value> reshapeExample(Layer& layer, Value x);
Result<Value> activation(Layer& layer, Value x);

// blocks.cpp
Result<Value> residual(Layer& layer, Value x);
Result<Value> parallel(Layer& layer, Value x);

// convolution.cpp
Result<Value> conv(Layer& layer, Value x, int axes);
Result<Value> convTranspose(Layer& layer, Value x, int axes);

// resampling.cpp
Result<Value> maxPool(Layer& layer, Value x, int axes);
Result<Value> avgPool(Layer& layer, Value x, int axes);
Result<Value> globalMaxPool(Layer& layer, Value x);
Result<Value> globalAvgPool(Layer& layer, Value x);
Result<Value> upsample(Layer& layer, Value x, int axes);

// norms.cpp
constexpr double kNormEpsilon = 1e-5;
Result<Value> batchNorm(Layer& layer, Value x);
Result<Value> layerNorm(Layer& layer, Value x);

// sequences.cpp
Result<Value> embedding(Layer& layer, Value x);
Result<Value> positionEmbedding(Layer& layer, Value x);
Result<Value> selfAttention(Layer& layer, Value x);

// recurrent.cpp
Result<Value> gru(Layer& layer, Value x);
Result<Value> lstm(Layer& layer, Value x);

// random.cpp
Result<Value> dropout(Layer& layer, Value x);
Result<Value> randomShift(Layer& layer, Value x);
Result<Value> randomFlip(Layer& layer, Value x);
Result<Value> randomBrightness(Layer& layer, Value x);
Result<Value> randomNoise(Layer& layer, Value x);

}  // namespace hg::layers
