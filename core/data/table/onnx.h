// The export of a model that learned from a table: an input for each column, and answers in the target's units.
#pragma once

#include "base/json.h"
#include "formats/onnx/export.h"

namespace hg::table {

/// Writes the whole graph. Fails with `invalidFile` or `unsupportedVersion` for preprocessing that it cannot follow.
Result<> writeOnnxModel(onnx::Writer& writer, const ModelGraph& network, const onnx::Weights& weights,
                        const Json& stored, const Json& labels);

}  // namespace hg::table
