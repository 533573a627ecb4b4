#include "data/photos/backbones.h"

#include <string>
#include <vector>

namespace hg::photos {

const Backbone* backboneNamed(std::string_view name) {
  for (const Backbone& backbone : kBackbones) {
    if (backbone.name == name) return &backbone;
  }
  return nullptr;
}

Result<const Backbone*> identifyBackbone(std::string_view start) {
  constexpr size_t kHeaderAt = 8;
  const bool isSafetensors = start.size() > kHeaderAt && start[kHeaderAt] == '{';
  std::vector<std::string> names;
  for (const Backbone& backbone : kBackbones) {
    if (isSafetensors && start.contains(cat(backbone.telltale, '"'))) return &backbone;
    names.emplace_back(backbone.name);
  }
  return fail("invalidFile", "the backbone is not a safetensors file with the architecture of ", join(names, " or "),
              "; take model.safetensors from one of their pages");
}

}  // namespace hg::photos
