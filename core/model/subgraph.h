// Models made from another, to predict with. Each is a ModelGraph like any other, with the same `weights` and the same
// positions in `layers`, so that whatever runs or exports a model takes these too.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/model_graph.h"

namespace hg {

/// The position in ModelGraph::layers of a name that the caller gave at `place`. Fails with `invalidOption`.
Result<int> positionOfLayer(const ModelGraph& model, std::string_view name, std::string_view place);

/// The part of a model that starts from the outputs of the layers `from`, and stops at the layer `to`. Either may be
/// empty. Its inputs are those layers, and then the model's inputs that it still needs; one layer alone is an input
/// with no name. Its output is `to`, with no name and no loss, or else each output that depends on `from`. Fails with
/// `invalidOption`, naming `place`.
Result<ModelGraph> subgraph(const ModelGraph& model, std::span<const std::string> from, std::string_view to,
                            std::string_view place);

/// The model for other numbers of time steps: `steps` has the size of each input's first axis. Run on a sequence piece
/// by piece with its states carried over, it gives what it would give at once, so a layer that looks across the steps
/// of a changed input is refused, with `invalidData`.
Result<ModelGraph> withSteps(const ModelGraph& model, std::span<const int> steps, std::string_view place);

}  // namespace hg
