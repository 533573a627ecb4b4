// What model.summary() gives.
#pragma once

#include "model/model_graph.h"

namespace hg {

/// The layers with their shapes, any named inputs and outputs, and the totals.
Json summarize(const ModelGraph& model);

}  // namespace hg
