// The ONNX form of each layer and activation. A new one is a function and a row in layers.cpp.
#pragma once

#include <string_view>

#include "formats/onnx/walk.h"

namespace hg::onnx {

/// Writes a layer up to its activation.
using LayerExport = Result<Batch> (*)(const Site& site, const Batch& x);
using ActivationExport = Name (*)(Writer& writer, const Name& x);

/// Null if there is none.
LayerExport findLayerExport(std::string_view type);
ActivationExport findActivationExport(std::string_view name);

/// x times the layer's matrix, plus its bias if it has one. `rank` is that of x.
Name affine(const Site& site, const Name& x, int rank, std::string_view matrix, std::string_view bias);

// spatial.cpp
Result<Batch> conv(const Site& site, const Batch& x);
Result<Batch> convTranspose(const Site& site, const Batch& x);
Result<Batch> maxPool(const Site& site, const Batch& x);
Result<Batch> avgPool(const Site& site, const Batch& x);
Result<Batch> globalMaxPool(const Site& site, const Batch& x);
Result<Batch> globalAvgPool(const Site& site, const Batch& x);
Result<Batch> upsample(const Site& site, const Batch& x);

// sequences.cpp
Result<Batch> embedding(const Site& site, const Batch& x);
Result<Batch> positionEmbedding(const Site& site, const Batch& x);
Result<Batch> gru(const Site& site, const Batch& x);
Result<Batch> lstm(const Site& site, const Batch& x);
Result<Batch> selfAttention(const Site& site, const Batch& x);

/// primitives.cpp: translates the layer's own graph, node by node.
Result<Batch> fromPrimitives(const Site& site, const Batch& x);

}  // namespace hg::onnx
