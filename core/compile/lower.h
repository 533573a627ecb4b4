// Lays a kernel out as the loop IR, by its schedule.
#pragma once

#include "compile/kernel.h"
#include "compile/loop_ir.h"
#include "compile/schedule.h"
#include "compile/target.h"

namespace hg {

LoopIr lower(const Kernel& kernel, const Schedule& schedule, const Target& target);

}  // namespace hg
