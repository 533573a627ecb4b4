// How a kernel's work is laid over vectors, registers and loops.
#pragma once

#include <vector>

#include "compile/kernel.h"
#include "compile/target.h"

namespace hg {

constexpr int kChunks = -1;

struct Schedule {
  // These two fix the order of each sum, and so the bits of the result.

  /// The reduced axes, outermost first.
  std::vector<int> reductionOrder;
  /// Whether a vector's lanes run along the innermost reduced axis, as in a dot product, and not along the columns.
  bool lanesAlongReduction = false;

  // The rest changes only the speed.

  /// For each axis of the outputs, how many positions are computed together. The columns count groups of four.
  std::vector<int> tile;
  /// For each place in `reductionOrder`, how many iterations of the loop are written out.
  std::vector<int> unroll;
  /// The axes of the outputs, outermost first. The first `itemAxes` of them make the work items; the rest are loops.
  std::vector<int> order;
  int itemAxes = 0;
  /// Whether an axis of rows that its tile does not divide ends in tiles of one row fewer, so that none hangs over.
  bool evensTiles = false;
  /// Whether the cells of a tile are computed side by side, so that a CPU can overlap long chains of operations.
  bool interleaves = false;
  /// If not zero, the columns go in chunks of this many tiles, and `order` has kChunks for the loop over those.
  int chunkTiles = 0;

  // A plain product on wasm has an A operand, one number for a whole row, and a B operand that runs along the
  // columns.
  int operandA = -1;
  int operandB = -1;
  /// Whether each work item first copies its columns of the B operand into scratch memory, where they lie together.
  bool packs = false;
  /// If not zero, a work item whose A operand is mostly zeros skips them, a row and this many groups at a time.
  /// Adding zero changes no bit, unless the B operand has already overflowed.
  int sparseWidth = 0;

  bool operator==(const Schedule&) const = default;
};

/// The schedules that are worth timing, the likeliest first. All give the same bits.
std::vector<Schedule> schedules(const Kernel& kernel, const Target& target);

/// The number of tiles along an axis of the outputs, or of chunks.
int tileCount(const Kernel& kernel, const Schedule& schedule, int axis);
int workItems(const Kernel& kernel, const Schedule& schedule);
/// The memory that each thread needs for itself.
int64_t scratchBytes(const Kernel& kernel, const Schedule& schedule);

}  // namespace hg
