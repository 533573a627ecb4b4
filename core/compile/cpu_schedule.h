// Schedules for wasm: register tiles, the order of the loops over them, and what a product does about its operands.
#pragma once

#include <vector>

#include "compile/schedule.h"

namespace hg {

/// The work items that are enough to share among threads.
constexpr int kEnoughItems = 16;

/// `plain` has the order of the sums, and `loads` are the places that their loops read.
std::vector<Schedule> cpuSchedules(const Kernel& kernel, const std::vector<Index>& loads, Schedule plain,
                                   const Target& target);

}  // namespace hg
