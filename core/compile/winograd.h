// Winograd's minimal filtering (Lavin and Gray, 2016). Along each axis, a tile of six inputs and a filter of r taps are
// transformed so that six products give 7 - r outputs. A 3x3 convolution then takes a quarter of its multiplications.
#pragma once

#include "compile/convolution.h"

namespace hg {

/// The same convolution, or gradient of a filter, as transforms around one batched product. It gives no value if that
/// would not be faster, or if the input is not [examples, positions along one axis or two, channels].
Value byWinograd(const WindowProduct& product, const Target& target);

}  // namespace hg
