// A model as an ONNX graph that computes what predict() does. See docs/exchange.md.
#pragma once

#include <vector>

#include "formats/onnx/native_layers.h"
#include "formats/onnx/options.h"

namespace hg::onnx {

/// What stands for one of a model's inputs.
struct Feed {
  Name value;
  DataType type = DataType::float32;
  /// int32, or none.
  Name lengths = Name::none;
};

/// Fails with `invalidWeights` for a NaN or an infinity.
Result<> checkFinite(const ModelGraph& model, const Weights& weights);

/// Writes the layers, and each loss's softmax or sigmoid, after whatever `writer` holds. So the nodes that prepare a
/// model's input can come before them, and those that interpret its predictions after. `initialState` is empty or has
/// each of ModelGraph::states. Gives each output's predictions, and then each last state.
std::vector<Name> writePredictions(Writer& writer, const ModelGraph& model, const Weights& weights,
                                   const std::vector<Feed>& inputs, const std::vector<Name>& initialState = {});

/// Writes the whole graph, with its inputs and outputs. Fails as applyOptions() does.
Result<> writeModel(Writer& writer, const ModelGraph& whole, const Weights& weights, const ExportOptions& options);

}  // namespace hg::onnx
