#include "compile/tiling.h"

#include <algorithm>

namespace hg {

double tileReduction(const Kernel& kernel, const SchedulePreset& preset, Schedule& schedule,
                     const std::function<double(const TileShape&)>& costOf) {
  const int last = sizeOf(kernel.axes) - 1;
  double best = kUnusable;
  for (int axis = std::max(last - 1, 0); axis >= 0; axis--) {
    const int extent = axis == last ? 1 : kernel.extent(axis);
    for (int rows = 1; rows <= std::min(extent, preset.mostRows); rows++) {
      for (int width = 1; width <= std::min(kernel.extent(last), preset.mostGroups); width++) {
        const double cost = costOf({axis, extent, rows, width});
        if (cost >= best * 0.999) continue;
        best = cost;
        std::ranges::fill(schedule.tile, 1);
        schedule.tile[axis] = rows;
        schedule.tile[last] = width;
      }
    }
  }
  return best;
}

void unrollReduction(const Kernel& kernel, int wholeLoop, int unroll, Schedule& schedule) {
  schedule.unroll.assign(kernel.reducedAxes.size(), 1);
  int iterations = 1;
  for (int place = sizeOf(schedule.unroll) - 1; place >= 0; place--) {
    int size = kernel.reducedAxes[schedule.reductionOrder[place]].size;
    if (schedule.lanesAlongReduction && place + 1 == sizeOf(schedule.unroll)) size = ceilDiv(size, kLanes);
    const bool whole = iterations * size <= wholeLoop;
    schedule.unroll[place] = whole ? size : ceilDiv(unroll, iterations);
    iterations *= size;
    if (!whole) break;
  }
}

}  // namespace hg
