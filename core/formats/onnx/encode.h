// Encodes a finished graph as the messages of onnx.proto.
#pragma once

#include "formats/onnx/writer.h"

namespace hg::onnx {

/// A ModelProto, with only what the graph's outputs need. `values` has an entry for each Name.
std::vector<uint8_t> encodeModel(const Subgraph& graph, const std::vector<ValueInfo>& values,
                                 std::string_view producerVersion, const ByName<std::string>& metadata);

}  // namespace hg::onnx
