// On a CPU, a tile of a product walks down a few columns of its B operand. Packing copies that operand into panels,
// each of which holds such columns in the order of the sum, so that the walk reads one run of memory.
#pragma once

#include <string>

#include "compile/labelled.h"
#include "compile/target.h"

namespace hg {

/// The columns of a panel, and of the best tile.
constexpr int kPanelColumns = 8;

/// Whether a product with a B operand of this size can skip the zeros of its A operand, as long as B is not packed.
constexpr bool canSkipZeros(int64_t length, int64_t columns) {
  return length >= 32 && columns > 28 && length * columns >= 4096 && length * columns <= (1 << 17);
}

/// contract(), over a packed copy of the B operand where enough rows use it to repay the copy.
Labelled packedProduct(const Labelled& left, const Labelled& right, const std::string& result, const Target& target);

}  // namespace hg
