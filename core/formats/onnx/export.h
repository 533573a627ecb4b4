// A network as an ONNX file that computes what predict() does. See docs/exchange.md.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "formats/onnx/walk.h"

namespace hg::onnx {

struct Export {
  /// Of the graph's input. Bytes are pixels, which the graph scales to 0..1.
  DataType input = DataType::float32;
  std::string_view producerVersion;
  /// An object of strings.
  Json metadata;
  /// Whether a model that learned from a table takes its columns, in place of `input`.
  bool takesColumns = false;
};

/// Reads the caller's options. Fails with `invalidOption`.
Result<DataType> readInputType(const ModelGraph& network, const Json& options);

/// Writes the layers, and the loss's softmax or sigmoid, after whatever `writer` holds. So the nodes that prepare a
/// model's input can come before them, and those that interpret its predictions after.
Result<Name> writePredictions(Writer& writer, const ModelGraph& network, const Weights& weights, const Batch& x);

/// The whole file, from `input` to `output`. Fails with `invalidWeights` for a NaN or an infinity.
Result<std::vector<uint8_t>> exportModel(const ModelGraph& network, const Weights& weights, const Export& settings);

}  // namespace hg::onnx
