// Reads a spec's layers into nodes, and joins them: what each reads, and whose weights it uses.
#pragma once

#include "model/model_graph.h"

namespace hg {

/// Fills in `layers` and `order` of a model whose inputs are known, and gives the position of the last layer of the
/// list. Shapes and weights are left to a trial pass.
Result<int> wireLayers(ModelGraph& model, const Json& list);

/// Where messages about a layer of a spec stand, such as "layer 2 (dense)".
Place placeOfLayer(const ModelGraph& model, int position);

/// Whether a layer in ModelGraph::order reads this.
bool isRead(const ModelGraph& model, Edge edge);

}  // namespace hg
