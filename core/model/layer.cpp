#include "model/layer.h"

namespace hg {

std::vector<LayerType> layerTypes() {
  static constexpr std::array kDefs{
#define HG_LAYER(name) &layers::name,
#include "model/layer_list.inc"
#undef HG_LAYER
  };
  std::vector<LayerType> types;
  for (const LayerDef* def : kDefs) {
    for (const std::string_view name : def->types) {
      if (!name.empty()) types.push_back({name, def});
    }
  }
  return types;
}

}  // namespace hg
