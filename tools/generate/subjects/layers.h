// Every layer: its options, and what else its LayerDef says that a user needs to know.
#pragma once

#include "base/describe.h"
#include "model/spec.h"

namespace hg::subjects {

inline Json layers(schema::Describer& d) {
  Json defs = Json::object();
  for (const auto& [name, def] : layerTypes()) {
    Json torch = Json::array();
    for (const TorchTensor& tensor : def->pytorch.tensors) {
      torch.push(Json::object({{"role", tensor.role}, {"name", tensor.name}, {"isTransposed", tensor.isTransposed}}));
    }
    defs.set(name, Json::object({{"minInputs", def->minInputs}, {"hasMatrices", def->hasMatrices}, {"torch", torch}}));
  }
  return Json::object({{"layer", d.describe<LayerSpec>()},
                       {"common", d.describe<LayerOptions>()},
                       {"matrices", d.describe<MatrixOptions>()},
                       {"defs", defs}});
}

}  // namespace hg::subjects
