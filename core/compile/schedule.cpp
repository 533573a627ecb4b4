// Chooses a schedule from the strides of a kernel's loads and a small model of the machine.
#include "compile/schedule.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <numeric>

namespace hg {
namespace {

/// On a CPU, the work items that are enough to share among threads.
constexpr int kEnoughItems = 16;

/// The places that the loops of a kernel read.
std::vector<Index> loopLoads(const Kernel& kernel) {
  std::vector<Index> loads;
  const std::vector<bool> inside = kernel.insideLoops();
  for (int id = 0; id < sizeOf(kernel.expressions); id++) {
    if (inside[id] && kernel.expressions[id].kind == ExpressionKind::load)
      loads.push_back(kernel.expressions[id].index);
  }
  return loads;
}

/// How many of the loads would fetch each lane apart, if the lanes ran along an axis.
int scatteredLoads(const Kernel& kernel, const std::vector<Index>& loads, const Axis& axis) {
  Indices indices = kernel.indices;
  const Index lane = indices.variable(std::min(kLanes, axis.size));
  const Index along = (indices.variable(ceilDiv(axis.size, kLanes)) * kLanes) + lane;
  const auto leaf = [&](int atom) {
    if (Index::of(atom) == axis.variable) return along;
    return indices.dependsOn(Index::of(atom), axis.variable) ? lane * 2 : Index::of(atom);
  };
  return static_cast<int>(std::ranges::count_if(loads, [&](const Index& load) {
    return indices.movement(indices.substitute(load, leaf, lane), lane) == Movement::scattered;
  }));
}

int64_t smallestStride(const Kernel& kernel, const std::vector<Index>& loads, const Axis& axis) {
  int64_t smallest = std::numeric_limits<int64_t>::max();
  for (const Index& load : loads) {
    if (!kernel.indices.dependsOn(load, axis.variable)) continue;
    smallest = std::min(smallest, std::max<int64_t>(1, std::abs(load.factorOf(axis.variable.terms[0].atom))));
  }
  return smallest;
}

void orderReduction(const Kernel& kernel, const std::vector<Index>& loads, const Target& target, Schedule& schedule) {
  const auto stride = [&](int axis) { return smallestStride(kernel, loads, kernel.reducedAxes[axis]); };
  std::vector<int>& order = schedule.reductionOrder;
  for (int axis = 0; axis < sizeOf(kernel.reducedAxes); axis++) {
    order.insert(std::ranges::find_if(order, [&](int other) { return stride(other) < stride(axis); }), axis);
  }
  // A shader fetches four columns at once either way, and moves lanes for nothing.
  if (order.empty() || target.backend != Backend::wasm) return;
  const Axis& innermost = kernel.reducedAxes[order.back()];
  const int across = scatteredLoads(kernel, loads, kernel.axes.back());
  const int along = scatteredLoads(kernel, loads, innermost);
  schedule.lanesAlongReduction =
      innermost.size >= kLanes && (along < across || (along == 0 && kernel.output.columns == 1));
}

/// What a schedule assumes of the machine.
struct SchedulePreset {
  /// Vectors that fit without spilling.
  int registers = 1;
  int mostRows = 1;
  int mostGroups = 1;
  /// Iterations of a reduction that are written out together.
  int unroll = kLanes;
  bool skipsZeros = false;
  /// Rows that lie a power of two apart compete for a few sets of the cache, however small the whole is.
  bool alwaysPacks = false;
};

/// The first is the usual best. A shader unrolls by whole groups, so that it uses all of each fetch.
std::vector<SchedulePreset> presetsOf(const Target& target) {
  if (!target.tiling) return {{.unroll = 1}};
  if (target.backend == Backend::wasm) {
    // x86 has 16 vector registers and ARM has 32. Older engines spill when a loop is unrolled.
    return {{13, 8, 4, 4, true}, {13, 8, 4, 1, true},        {13, 2, 4, 1},
            {29, 8, 4, 2, true}, {13, 8, 4, 4, false, true}, {15, 8, 2, 2, false, true}};
  }
  if (target.usesTextures()) return {{.unroll = 4}, {.unroll = 16}};
  if (target.software) return {{21, 8, 4}, {40, 8, 4}, {12, 8, 1}};
  return {{12, 4, 2}, {6, 4, 1}, {21, 8, 4}, {1, 1, 1, 8}};
}

/// Some rows along one axis of the outputs, by some groups of columns.
struct Block {
  int axis = 0;
  int rows = 1;
  int width = 1;
};

/// The time for one iteration of a reduction on a CPU. A core starts two loads and two multiply-adds in a cycle, and an
/// accumulator is ready again after four.
double cpuIterationCost(const Kernel& kernel, const std::vector<Index>& loads, const Block& block, int perGroup) {
  int fetches = 0;
  for (const Index& load : loads) {
    fetches += (kernel.indices.dependsOn(load, kernel.axes[block.axis].variable) ? block.rows : 1) *
               (kernel.indices.dependsOn(load, kernel.axes.back().variable) ? block.width * perGroup : 1);
  }
  return std::max({block.rows * block.width * perGroup * sizeOf(kernel.reductions), fetches, 8}) + (0.1 * fetches);
}

/// The same in a shader, where a fetch costs many multiply-adds but brings four neighbours, along whichever axis.
double shaderIterationCost(const Kernel& kernel, const std::vector<Index>& loads, const Block& block,
                           const Index& iteration) {
  constexpr double kFetch = 8;
  double fetches = 0;
  for (const Index& load : loads) {
    const auto moves = [&](const Index& variable) { return kernel.indices.movement(load, variable); };
    const Movement down = moves(kernel.axes[block.axis].variable);
    const Movement across = moves(kernel.axes.back().variable);
    double rows = down == Movement::still ? 1 : block.rows;
    const bool rowsShare = down == Movement::contiguous && block.rows % kLanes == 0;
    if (across == Movement::contiguous || moves(iteration) == Movement::contiguous || rowsShare) rows /= kLanes;
    fetches += rows * (across == Movement::still ? 1 : block.width * kLanes);
  }
  return (block.rows * block.width * sizeOf(kernel.reductions)) + (kFetch * fetches);
}

/// Takes the block that fits the registers and covers the outputs soonest.
void tileReduction(const Kernel& kernel, const std::vector<Index>& loads, const Target& target,
                   const SchedulePreset& preset, Schedule& schedule) {
  const int last = sizeOf(kernel.axes) - 1;
  const int perGroup = schedule.lanesAlongReduction ? std::min(kLanes, kernel.output.columns) : 1;
  const int groups = kernel.output.groupsPerRow();
  const Index iteration =
      kernel.reducedAxes.empty() ? Index() : kernel.reducedAxes[schedule.reductionOrder.back()].variable;
  double best = std::numeric_limits<double>::max();
  for (int axis = std::max(last - 1, 0); axis >= 0; axis--) {
    const int size = axis == last ? 1 : kernel.axes[axis].size;
    for (int rows = 1; rows <= std::min(size, preset.mostRows); rows++) {
      for (int width = 1; width <= std::min(groups, preset.mostGroups); width++) {
        const int accumulators = rows * width * perGroup * sizeOf(kernel.reductions);
        if (accumulators + (width * perGroup) + 1 > preset.registers && rows * width > 1) continue;
        const Block block{axis, rows, width};
        const double time = target.backend == Backend::wasm ? cpuIterationCost(kernel, loads, block, perGroup)
                                                            : shaderIterationCost(kernel, loads, block, iteration);
        // A tile that hangs over an edge needs an address for each row.
        const double ragged = size % rows != 0 || groups % width != 0 ? 1.15 : 1;
        const double cost = time * ragged * ceilDiv(size, rows) * ceilDiv(groups, width) / size;
        if (cost >= best * 0.999) continue;
        best = cost;
        std::ranges::fill(schedule.tile, 1);
        schedule.tile[axis] = rows;
        schedule.tile[last] = width;
      }
    }
  }
}

/// Short loops, such as a filter's taps, are written out whole.
void unrollReduction(const Kernel& kernel, const SchedulePreset& preset, Schedule& schedule) {
  const int wholeLoop = preset.unroll == 1 ? 1 : std::max(9, preset.unroll);
  schedule.unroll.assign(kernel.reducedAxes.size(), 1);
  int iterations = 1;
  for (int place = sizeOf(schedule.unroll) - 1; place >= 0; place--) {
    int size = kernel.reducedAxes[schedule.reductionOrder[place]].size;
    if (schedule.lanesAlongReduction && place + 1 == sizeOf(schedule.unroll)) size = ceilDiv(size, kLanes);
    const bool whole = iterations * size <= wholeLoop;
    schedule.unroll[place] = whole ? size : ceilDiv(preset.unroll, iterations);
    iterations *= size;
    if (!whole) break;
  }
}

/// Names the factors of a product of two plain loads over one axis, where only one of them runs along the columns.
void findOperands(const Kernel& kernel, Schedule& schedule) {
  if (kernel.reductions.size() != 1 || kernel.reducedAxes.size() != 1 || kernel.axes.size() < 2) return;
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

/// A B operand that fits the cache is walked by every row, which may skip zeros. A larger one is packed panel by
/// panel, and each panel is walked by every row.
void planProduct(const Kernel& kernel, const SchedulePreset& preset, Schedule& schedule) {
  constexpr int64_t kCachedFloats = 1 << 17;
  const int last = sizeOf(kernel.axes) - 1;
  const int length = kernel.reducedAxes[0].size;
  const int groups = kernel.output.groupsPerRow();
  const auto movesB = [&](int axis) {
    return kernel.indices.dependsOn(kernel.expressions[schedule.operandB].index, kernel.axes[axis].variable);
  };
  const bool sumsOverSteps =
      kernel.time.isConstant() && kernel.inputs[kernel.expressions[schedule.operandB].source].isStack();
  if (int64_t{length} * kernel.output.columns <= kCachedFloats && !preset.alwaysPacks && !sumsOverSteps) {
    if (!preset.skipsZeros || length < 32 || groups < 8 || length * kernel.output.columns < 4096) return;
    schedule.sparseWidth = ceilDiv(groups, ceilDiv(groups, 10));
    schedule.itemAxes = last;
    return;
  }
  std::vector<int> outer;
  std::vector<int> inner;
  int64_t rows = 1;
  for (int axis = 0; axis <= last; axis++) {
    if (movesB(axis) && axis != last && schedule.tile[axis] > 1) return;
    (movesB(axis) ? outer : inner).push_back(axis);
    if (!movesB(axis)) rows *= kernel.axes[axis].size;
  }
  if (rows < 16 || length < 128) return;
  schedule.packs = true;
  schedule.itemAxes = sizeOf(outer);
  schedule.order = outer;
  schedule.order.insert(schedule.order.end(), inner.begin(), inner.end());
}

/// On a CPU, the outer axes give enough items to share among threads. The others are plain loops, which need no
/// division to find their place.
void planLoops(const Kernel& kernel, const SchedulePreset& preset, Schedule& schedule) {
  const int groups = kernel.output.groupsPerRow();
  if (kernel.reductions.empty() && sizeOf(kernel.expressions) <= 32) {
    schedule.tile.back() = groups <= preset.mostGroups ? groups : std::gcd(groups, preset.mostGroups);
  }
  while (schedule.itemAxes < sizeOf(kernel.axes) && workItems(kernel, schedule) < kEnoughItems) schedule.itemAxes++;
  if (schedule.operandB >= 0) planProduct(kernel, preset, schedule);
}

}  // namespace

int64_t scratchBytes(const Kernel& kernel, const Schedule& schedule) {
  if (kernel.scatters()) return int64_t{schedule.tile[0]} * kernel.output.groupsPerRow() * 16;
  if (!schedule.packs && schedule.sparseWidth == 0) return 0;
  return int64_t{kernel.reducedAxes[0].size} * (schedule.packs ? schedule.tile.back() * 16 : 4);
}

int tileCount(const Kernel& kernel, const Schedule& schedule, int axis) {
  const bool isColumns = axis + 1 == sizeOf(kernel.axes);
  return ceilDiv(isColumns ? kernel.output.groupsPerRow() : kernel.axes[axis].size, schedule.tile[axis]);
}

int workItems(const Kernel& kernel, const Schedule& schedule) {
  int items = 1;
  for (int place = 0; place < schedule.itemAxes; place++) items *= tileCount(kernel, schedule, schedule.order[place]);
  return items;
}

std::vector<Schedule> schedules(const Kernel& kernel, const Target& target) {
  const std::vector<Index> loads = loopLoads(kernel);
  Schedule plain;
  plain.tile.assign(kernel.axes.size(), 1);
  plain.order.resize(kernel.axes.size());
  std::iota(plain.order.begin(), plain.order.end(), 0);
  if (kernel.scatters()) {
    // Each work item looks at every term, so there are only enough of them to share among threads.
    plain.tile[0] = ceilDiv(kernel.axes[0].size, kEnoughItems);
    plain.itemAxes = 1;
    return {plain};
  }
  orderReduction(kernel, loads, target, plain);
  if (target.backend == Backend::wasm && target.tiling) findOperands(kernel, plain);

  std::vector<Schedule> all;
  for (const SchedulePreset& preset : presetsOf(target)) {
    Schedule schedule = plain;
    unrollReduction(kernel, preset, schedule);
    if (!kernel.reductions.empty()) tileReduction(kernel, loads, target, preset, schedule);
    if (target.backend == Backend::wasm) {
      planLoops(kernel, preset, schedule);
    } else {
      schedule.itemAxes = sizeOf(kernel.axes);
    }
    if (std::ranges::count(all, schedule) == 0) all.push_back(schedule);
  }
  if (target.backend == Backend::webgpu && !target.software) {
    // A tile saves fetches, but a GPU with too few invocations only waits for each one's loop.
    constexpr int kEnoughInvocations = 16384;
    const auto occupancy = [&](const Schedule& it) { return std::min(workItems(kernel, it), kEnoughInvocations); };
    std::swap(all.front(), *std::ranges::max_element(all, {}, occupancy));
  }
  return all;
}

}  // namespace hg
