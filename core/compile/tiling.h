// The choices that schedules for a CPU and for a shader make alike: the tile of a reduction, and its unrolling.
#pragma once

#include <functional>
#include <limits>

#include "compile/schedule.h"

namespace hg {

/// What a schedule assumes of the machine.
struct SchedulePreset {
  /// Vectors that fit without spilling.
  int registers = 1;
  int mostRows = 1;
  int mostGroups = 1;
  /// Iterations of a reduction that are written out together.
  int unroll = kLanes;
};

/// Some rows along one axis of the outputs, which has `extent` of them, by some groups of columns.
struct TileShape {
  int axis = 0;
  int extent = 1;
  int rows = 1;
  int width = 1;
};

constexpr double kUnusable = std::numeric_limits<double>::max();

/// Takes the tile of least cost, and gives that cost.
double tileReduction(const Kernel& kernel, const SchedulePreset& preset, Schedule& schedule,
                     const std::function<double(const TileShape&)>& costOf);

/// The innermost loops are written out whole up to `wholeLoop` iterations, as a filter's taps are, and otherwise
/// `unroll` at a time.
void unrollReduction(const Kernel& kernel, int wholeLoop, int unroll, Schedule& schedule);

}  // namespace hg
