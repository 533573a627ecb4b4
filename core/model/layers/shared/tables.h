// What the embeddings of tokens and of positions have in common.
#pragma once

#include "model/weight.h"

namespace hg::layers {

/// Small beside the steps of training, so that what is learned soon outweighs what was drawn.
constexpr Initializer kTableStart{.spread = 0.05};

}  // namespace hg::layers
