#include "compile/cpu_schedule.h"

#include <algorithm>

#include "compile/packing.h"
#include "compile/tiling.h"

namespace hg {
namespace {

/// What a product does about a B operand that is not in panels.
enum class Unpacked : uint8_t { skipsZeros, plain, alwaysPacks };

struct CpuPreset {
  SchedulePreset tile;
  Unpacked unpacked = Unpacked::skipsZeros;
};

/// The operations in all the calls of one step.
int64_t workOf(const Kernel& kernel) { return kernel.flops() * (kernel.indices.range(kernel.time).high + 1); }

/// The first is the usual best. x86 has 16 vector registers, of which an engine keeps one or two, and a multiply-add
/// that is not fused takes another. ARM has 32. A tile of 4 by 4 suits an engine that joins vectors in pairs.
std::vector<CpuPreset> presetsOf(const Kernel& kernel, const Target& target) {
  if (!target.tiling) return {{{.unroll = 1}, Unpacked::plain}};
  // Unrolling spares a narrow core the loop's own instructions, but is more code to compile.
  SchedulePreset usual{target.relaxedSimd ? 15 : 13, 8, 12, workOf(kernel) >= (1 << 24) ? 4 : 1};
  if (target.hoistsLoads) usual = {14, 8, 6, 1};
  return {{usual},
          {{11, 8, 4, 1}},
          {{29, 8, 4, 1}},
          {{21, 4, 4, 1}, Unpacked::plain},
          {{usual.registers, 8, 2, 1}, Unpacked::alwaysPacks}};
}

/// Names the factors of a product of two plain loads, where only one of them runs along the columns.
void findOperands(const Kernel& kernel, Schedule& schedule) {
  if (kernel.reductions.size() != 1 || kernel.reducedAxes.empty() || kernel.axes.size() < 2) return;
  const std::vector<int>& factors = kernel.reductions[0].factors;
  if (factors.size() != 2 || schedule.lanesAlongReduction) return;
  std::vector<bool> isB;
  for (const int factor : factors) {
    const Expression& load = kernel.expressions[factor];
    if (load.kind != ExpressionKind::load || kernel.inputs[load.source].type != ElementType::float32) return;
    isB.push_back(kernel.indices.dependsOn(load.index, kernel.axes.back().variable));
  }
  if (isB[0] == isB[1]) return;
  schedule.operandB = factors[isB[0] ? 0 : 1];
  schedule.operandA = factors[isB[0] ? 1 : 0];
}

class CpuScheduler {
 public:
  CpuScheduler(const Kernel& kernel, const std::vector<Index>& loads, const CpuPreset& preset, const Schedule& plain,
               const Target& target)
      : kernel_(kernel),
        loads_(loads),
        preset_(preset),
        schedule_(plain),
        cachedFloats_(target.cacheBytes / 12),
        hoistsLoads_(target.hoistsLoads),
        last_(sizeOf(kernel.axes) - 1),
        work_(static_cast<double>(workOf(kernel))) {
    for (const Axis& axis : kernel.reducedAxes) length_ *= axis.size;
  }

  Schedule run() {
    const SchedulePreset& preset = preset_.tile;
    const bool isProduct = schedule_.operandB >= 0;
    int wholeLoop = isProduct ? 4 : 9;
    if (preset.registers == 1 || hoistsLoads_) wholeLoop = 1;
    unrollReduction(kernel_, wholeLoop, isProduct || schedule_.lanesAlongReduction ? preset.unroll : 1, schedule_);
    if (!kernel_.reductions.empty()) {
      tileSum();
    } else if (std::ranges::max(schedule_.tile) == 1 && preset.mostGroups > 1) {
      tileMap();
    }
    if (isProduct) planProduct();
    // The outer axes give enough items to share. The others are plain loops, which need no division.
    if (schedule_.packs || schedule_.sparseWidth > 0) return schedule_;
    const int most = sizeOf(schedule_.order) - (schedule_.chunkTiles > 0 ? 1 : 0);
    while (schedule_.itemAxes < most && workItems(kernel_, schedule_) < kEnoughItems) schedule_.itemAxes++;
    return schedule_;
  }

 private:
  /// Where no axis has rows enough for the best tile, as in a small map, it may take half of them from a second axis.
  void tileSum() {
    const double cost =
        tileReduction(kernel_, preset_.tile, schedule_, [&](const TileShape& it) { return costOf(it, 1); });
    if (schedule_.operandB < 0 || isPlain() || last_ < 2 || kernel_.extent(last_ - 2) % 2 != 0) return;
    if (movesOperand(schedule_.operandB, last_ - 2) || movesOperand(schedule_.operandB, last_ - 1)) return;
    const auto pairedCost = [&](const TileShape& it) { return it.axis == last_ - 1 ? costOf(it, 2) : kUnusable; };
    Schedule paired = schedule_;
    if (tileReduction(kernel_, preset_.tile, paired, pairedCost) >= 0.995 * cost) return;
    schedule_ = paired;
    schedule_.tile[last_ - 2] = 2;
  }

  /// Whether a product is over one axis, and its B operand is not in panels.
  bool isPlain() const {
    const Index& b = kernel_.expressions[schedule_.operandB].index;
    return kernel_.reducedAxes.size() == 1 && b.factorOf(kernel_.axes[last_].variable.terms[0].atom) == 1;
  }

  /// Several cells share a short expression's loop, or overlap the latencies of a long one.
  void tileMap() {
    constexpr int kShort = 32;
    const auto isSlow = [](const Expression& it) { return it.math >= Math::exp && it.math <= Math::sqrt; };
    schedule_.interleaves = work_ >= (1 << 20) && kernel_.selectors.empty() &&
                            std::ranges::any_of(kernel_.expressions, isSlow) &&
                            sizeOf(kernel_.expressions) <= 8 * kShort;
    if (sizeOf(kernel_.expressions) > kShort && !schedule_.interleaves) return;
    for (int axis = last_; axis >= 0; axis--) {
      for (const int size : {4, 3, 5, 2}) {
        if (kernel_.extent(axis) % size != 0) continue;
        schedule_.tile[axis] = size;
        return;
      }
      if (!schedule_.interleaves) return;
    }
  }

  bool moves(const Index& load, int axis) const { return kernel_.indices.dependsOn(load, kernel_.axes[axis].variable); }
  bool movesOperand(int operand, int axis) const { return moves(kernel_.expressions[operand].index, axis); }

  int fetchesOf(const TileShape& tile, int rows, int perGroup) const {
    int fetches = 0;
    for (const Index& load : loads_)
      fetches += (moves(load, tile.axis) ? rows : 1) * (moves(load, last_) ? tile.width * perGroup : 1);
    return fetches;
  }

  /// In half cycles. A core starts two loads and two multiply-adds in a cycle, and an accumulator is ready after four.
  double iterationCost(const TileShape& tile, int rows, int perGroup) const {
    const int fetches = fetchesOf(tile, rows, perGroup);
    const int accumulators = rows * tile.width * perGroup * sizeOf(kernel_.reductions);
    return std::max(std::max(accumulators, fetches), 8) + (0.1 * fetches) + 1.5;
  }

  /// The time for one row of outputs and one iteration, where the tile has its rows `times` over.
  double costOf(const TileShape& tile, int times) const {
    const int perGroup = schedule_.lanesAlongReduction ? std::min(kLanes, kernel_.output.columns) : 1;
    const int accumulators = times * tile.rows * tile.width * perGroup * sizeOf(kernel_.reductions);
    int others = (times * tile.rows > 1 ? tile.width * perGroup : 1) + 1;
    // Taps that are written out share their loads, which wait in registers meanwhile.
    if (schedule_.operandB < 0 && !schedule_.lanesAlongReduction && length_ <= 9) others = accumulators + 1;
    if (kernel_.reductions[0].factors.size() == 1) others += sizeOf(loads_);
    if (hoistsLoads_) others = fetchesOf(tile, times * tile.rows, perGroup);
    const int tiles = ceilDiv(tile.extent, tile.rows);
    const bool fits = accumulators + others <= preset_.tile.registers || times * tile.rows * tile.width == 1;
    if (!fits || ceilDiv(tile.extent, tiles) != tile.rows) return kUnusable;

    const int shorter = (tiles * tile.rows) - tile.extent;
    const int groups = kernel_.extent(last_);
    double cost = ((tiles - shorter) * iterationCost(tile, times * tile.rows, perGroup)) +
                  (shorter * iterationCost(tile, times * (tile.rows - 1), perGroup));
    cost *= ceilDiv(groups, tile.width) * (groups % tile.width == 0 ? 1 : 1.02) / (times * tile.extent);
    // Two sizes of tile are twice the code, which only enough work repays.
    constexpr double kCodeCost = 1e5;
    return shorter > 0 ? cost * (1 + (kCodeCost / work_)) : cost;
  }

  /// Puts outermost the axes along which the B operand moves. Of the columns, that is `columns`, if any.
  void orderByOperandB(const std::vector<int>& columns, bool onlyBatches) {
    std::vector<int> outer;
    std::vector<int> inner;
    for (int axis = 0; axis < last_; axis++) {
      const bool isOuter =
          movesOperand(schedule_.operandB, axis) && (!onlyBatches || movesOperand(schedule_.operandA, axis));
      (isOuter ? outer : inner).push_back(axis);
    }
    outer.insert(outer.end(), columns.begin(), columns.end());
    if (schedule_.packs) schedule_.itemAxes = sizeOf(outer);
    outer.insert(outer.end(), inner.begin(), inner.end());
    if (!schedule_.packs) outer.push_back(last_);
    schedule_.order = outer;
  }

  /// Every row walks over a part of the B operand that fits the cache: all of it, a chunk of its panels, or one panel
  /// that the work item has packed.
  void planProduct() {
    const int columns = kernel_.output.columns;
    const int groups = kernel_.extent(last_);
    int64_t rows = 1;
    int64_t floats = length_ * columns;
    bool plain = isPlain();
    for (int axis = 0; axis < last_; axis++) {
      const bool movesB = movesOperand(schedule_.operandB, axis);
      if (!movesB) rows *= kernel_.extent(axis);
      if (movesB && !movesOperand(schedule_.operandA, axis)) floats *= kernel_.extent(axis);
      if (movesB && schedule_.tile[axis] > 1) plain = false;
    }
    if (plain && preset_.unpacked == Unpacked::skipsZeros && canSkipZeros(length_, columns)) {
      schedule_.sparseWidth = ceilDiv(groups, ceilDiv(groups, hoistsLoads_ ? 6 : 10));
      schedule_.itemAxes = last_;
      return;
    }
    const bool isLarge = floats > cachedFloats_;
    schedule_.packs = plain && (isLarge || preset_.unpacked == Unpacked::alwaysPacks) && rows >= 16 && length_ >= 128;
    if (schedule_.packs) return orderByOperandB({last_}, false);
    const int chunks = static_cast<int>(ceilDiv(length_ * columns, cachedFloats_));
    if (chunks == 1) return orderByOperandB({}, !isLarge);
    schedule_.chunkTiles = ceilDiv(tileCount(kernel_, schedule_, last_), chunks);
    orderByOperandB({kChunks}, false);
  }

  const Kernel& kernel_;
  const std::vector<Index>& loads_;
  const CpuPreset& preset_;
  Schedule schedule_;
  /// So many floats of a B operand stay in the cache while the rows pass over them.
  int64_t cachedFloats_;
  bool hoistsLoads_;
  int last_;
  double work_;
  /// The terms of each sum.
  int64_t length_ = 1;
};

}  // namespace

std::vector<Schedule> cpuSchedules(const Kernel& kernel, const std::vector<Index>& loads, Schedule plain,
                                   const Target& target) {
  plain.evensTiles = true;
  if (target.tiling) findOperands(kernel, plain);
  std::vector<Schedule> all;
  for (const CpuPreset& preset : presetsOf(kernel, target)) {
    const Schedule schedule = CpuScheduler(kernel, loads, preset, plain, target).run();
    if (std::ranges::count(all, schedule) == 0) all.push_back(schedule);
  }
  return all;
}

}  // namespace hg
