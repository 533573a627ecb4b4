// The table of layers. A new layer is one function over the primitives, and one row.
#pragma once

#include <span>
#include <string_view>

#include "model/forward.h"

namespace hg {

struct LayerType {
  std::string_view name;
  /// From [batch, ...] to [batch, ...], before the activation.
  Result<Value> (*build)(Layer& layer, Value x);
};

std::span<const LayerType> layerTypes();

}  // namespace hg
