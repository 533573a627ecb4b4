// Loss scaling, for devices that store the operands of products as half floats.
#pragma once

#include <span>
#include <vector>

#include "train/objective.h"

namespace hg {

/// The gradients of the objective with respect to `weights`. On the way back they are scaled to lie well within a half
/// float's range. The scale comes from the step's own batch, so it suits any loss and batch size, no step is skipped,
/// and there is nothing to save.
std::vector<Value> scaledGradients(const Objective& objective, std::span<const Value> weights);

}  // namespace hg
