// The few layers that are written as one operator, because runtimes fuse it or run it far faster than its primitives.
// No layer needs to be here.
#pragma once

#include <span>
#include <vector>

#include "formats/onnx/translator.h"
#include "model/model_graph.h"

namespace hg::onnx {

/// The values of each of ModelGraph::weights.
using Weights = std::vector<std::span<const float>>;

/// Sets the rules for those layers and activations in one pass of a model.
void useNativeLayers(Translator& translator, const ModelGraph& model, const Weights& weights, const Pass& pass,
                     const Forwarded& built);

}  // namespace hg::onnx
