// New specs from a model's own, which keep everything else as the user wrote it.
#pragma once

#include <functional>

#include "model/model_graph.h"

namespace hg {

/// The spec with each layer's object as `change` leaves it. It is given the layer's position in ModelGraph::layers.
Json editLayers(const ModelGraph& model, const std::function<void(Json& layer, int position)>& change);

/// The spec with one more layer, which must have a name, between an input and all that read it.
Json withLayerAfterInput(const ModelGraph& model, int input, Json layer);

}  // namespace hg
