// Loss scaling, for devices that store the operands of products as half floats.
#pragma once

#include <span>
#include <vector>

#include "graph/graph.h"

namespace hg {

/// The gradients of `loss + penalty` with respect to `weights`, where the loss depends on them through `outputs` alone
/// and there may be no penalty. On the way back they are scaled to lie well within a half float's range. The scale
/// comes from the step's own batch, so it suits any loss and batch size, no step is skipped, and there is nothing to
/// save.
std::vector<Value> scaledGradients(Value loss, Value penalty, Value outputs, std::span<const Value> weights);

}  // namespace hg
