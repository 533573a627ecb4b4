// Freezes and thaws the layers of a live model. The spec stays the one record of which layers learn.
#pragma once

#include "train/model.h"

namespace hg {

/// The model with the layers in `changes`, an object of booleans by name, set to learn or not. A block takes the layers
/// inside it along, and a layer those that use the same weights. Thawing a weight resets the optimiser, whose step
/// count goes to zero. Fails with `invalidOption`.
Result<Model> withTrainable(const Model& model, const Json& changes);

}  // namespace hg
