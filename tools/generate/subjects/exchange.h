// The options of exportOnnx and importPyTorch.
#pragma once

#include "base/describe.h"
#include "formats/onnx/options.h"
#include "formats/pytorch/import.h"

namespace hg::subjects {

inline Json exchange(schema::Describer& d) {
  return std::vector{d.describe<onnx::ExportOptions>(), d.describe<pytorch::ImportOptions>()};
}

}  // namespace hg::subjects
