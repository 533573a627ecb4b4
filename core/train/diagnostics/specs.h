// Reads and rewrites the layers of a spec, in the order of ModelGraph::layers.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace hg::doctor {

std::vector<Json> layersOf(const Json& spec);
/// The spec with each layer as `change` leaves it. It is given the layer's position too.
Json withLayers(const Json& spec, const std::function<void(Json& layer, int position)>& change);
/// The spec with one more layer at the start.
Json withFirstLayer(const Json& spec, const Json& layer);
Json without(const Json& object, std::string_view key);

}  // namespace hg::doctor
