// The code of one tile: its reduction, its epilogue and its stores.
#pragma once

#include <vector>

#include "compile/lanes.h"
#include "compile/schedule.h"

namespace hg {

struct Tile {
  /// For each axis of the outputs, the first position and how many. The columns count groups of four.
  std::vector<Index> origin;
  std::vector<int> sizes;
  /// A list of the iterations of the reduction to take, in place of them all.
  int iterations = -1;
  /// The scratch memory that holds the B operand's vectors for this tile, in the order of the iterations.
  int panel = -1;
  /// In a scatter, the scratch memory that holds the finished totals, from the group `firstTotal` of the outputs on.
  int totals = -1;
  Index firstTotal = {};
};

/// `call` binds the kernel's parameters. Where a tile hangs over an edge it repeats the last position inside, and
/// stores the same values again.
void lowerTile(const Kernel& kernel, const Schedule& schedule, const Tile& tile, const Binding& call, Vectoriser& code);

}  // namespace hg
