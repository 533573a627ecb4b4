// Lays a kernel out as a routine, by its schedule.
#pragma once

#include "compile/kernel.h"
#include "compile/routine.h"
#include "compile/schedule.h"
#include "compile/target.h"

namespace hg {

Routine lower(const Kernel& kernel, const Schedule& schedule, const Target& target);

}  // namespace hg
