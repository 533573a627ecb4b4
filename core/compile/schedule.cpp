// Chooses a schedule from the strides of a kernel's loads and a small model of the machine.
#include "compile/schedule.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <numeric>

#include "compile/cpu_schedule.h"
#include "compile/tiling.h"

namespace hg {
namespace {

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

/// Whether an index stays the same from one tile of `size` positions along an axis to the next.
bool repeatsEvery(const Kernel& kernel, const Index& index, const Axis& axis, int size) {
  Indices indices = kernel.indices;
  const Index tile = indices.variable(axis.size / size);
  const auto leaf = [&](int atom) { return Index::of(atom) == axis.variable ? tile * size : Index::of(atom); };
  return !indices.dependsOn(indices.substitute(index, leaf, 0), tile);
}

/// Gives an elementwise kernel a tile in which its selectors take all their values.
void tileSelectors(const Kernel& kernel, Schedule& schedule) {
  constexpr int kMostCells = 9;
  int cells = 1;
  for (int axis = sizeOf(kernel.axes) - 2; axis >= 0; axis--) {
    for (const Index& selector : kernel.selectors) {
      if (!kernel.indices.dependsOn(selector, kernel.axes[axis].variable)) continue;
      for (int size = 2; size * cells <= kMostCells && schedule.tile[axis] == 1; size++) {
        if (kernel.extent(axis) % size != 0 || !repeatsEvery(kernel, selector, kernel.axes[axis], size)) continue;
        schedule.tile[axis] = size;
        cells *= size;
      }
    }
  }
}

/// The time that a shader takes over all the outputs. A fetch costs many multiply-adds but brings four neighbours,
/// along whichever axis.
double shaderCost(const Kernel& kernel, const std::vector<Index>& loads, const SchedulePreset& preset,
                  const Schedule& schedule, const TileShape& tile) {
  constexpr double kFetch = 8;
  const int accumulators = tile.rows * tile.width * sizeOf(kernel.reductions);
  if (accumulators + tile.width + 1 > preset.registers && tile.rows * tile.width > 1) return kUnusable;
  const Index iteration =
      kernel.reducedAxes.empty() ? Index() : kernel.reducedAxes[schedule.reductionOrder.back()].variable;
  double fetches = 0;
  for (const Index& load : loads) {
    const auto moves = [&](const Index& variable) { return kernel.indices.movement(load, variable); };
    const Movement down = moves(kernel.axes[tile.axis].variable);
    const Movement across = moves(kernel.axes.back().variable);
    double rows = down == Movement::still ? 1 : tile.rows;
    const bool rowsShare = down == Movement::contiguous && tile.rows % kLanes == 0;
    if (across == Movement::contiguous || moves(iteration) == Movement::contiguous || rowsShare) rows /= kLanes;
    fetches += rows * (across == Movement::still ? 1 : tile.width * kLanes);
  }
  // A tile that hangs over an edge needs an address for each row.
  const int groups = kernel.output.groupsPerRow();
  const double ragged = tile.extent % tile.rows != 0 || groups % tile.width != 0 ? 1.15 : 1;
  return (accumulators + (kFetch * fetches)) * ragged * ceilDiv(tile.extent, tile.rows) * ceilDiv(groups, tile.width) /
         tile.extent;
}

/// On a GPU, every tile is a work item.
std::vector<Schedule> shaderSchedules(const Kernel& kernel, const std::vector<Index>& loads, Schedule plain,
                                      const Target& target) {
  // The first is the usual best. A shader unrolls by whole groups, so that it uses all of each fetch.
  std::vector<SchedulePreset> presets = {{12, 4, 2}, {6, 4, 1}, {21, 8, 4}, {1, 1, 1, 8}};
  if (target.software) presets = {{21, 8, 4}, {40, 8, 4}, {12, 8, 1}};
  if (target.usesTextures()) presets = {{.unroll = 4}, {.unroll = 16}};
  if (!target.tiling) presets = {{.unroll = 1}};
  plain.itemAxes = sizeOf(kernel.axes);

  std::vector<Schedule> all;
  for (const SchedulePreset& preset : presets) {
    Schedule schedule = plain;
    unrollReduction(kernel, preset.unroll == 1 ? 1 : std::max(9, preset.unroll), preset.unroll, schedule);
    if (!kernel.reductions.empty()) {
      tileReduction(kernel, preset, schedule,
                    [&](const TileShape& tile) { return shaderCost(kernel, loads, preset, schedule, tile); });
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

}  // namespace

int64_t scratchBytes(const Kernel& kernel, const Schedule& schedule) {
  if (kernel.scatters()) return int64_t{schedule.tile[0]} * kernel.output.groupsPerRow() * 16;
  if (!schedule.packs && schedule.sparseWidth == 0) return 0;
  return int64_t{kernel.reducedAxes[0].size} * (schedule.packs ? schedule.tile.back() * 16 : 4);
}

int tileCount(const Kernel& kernel, const Schedule& schedule, int axis) {
  if (axis == kChunks) return ceilDiv(tileCount(kernel, schedule, sizeOf(kernel.axes) - 1), schedule.chunkTiles);
  return ceilDiv(kernel.extent(axis), schedule.tile[axis]);
}

int workItems(const Kernel& kernel, const Schedule& schedule) {
  if (kernel.blocks > 1) return kernel.blocks;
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
  if (kernel.reductions.empty() && target.tiling && !target.usesTextures()) tileSelectors(kernel, plain);
  return target.backend == Backend::wasm ? cpuSchedules(kernel, loads, plain, target)
                                         : shaderSchedules(kernel, loads, plain, target);
}

}  // namespace hg
