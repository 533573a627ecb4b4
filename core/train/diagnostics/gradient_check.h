// Compares the gradients that the device computes with finite differences of the loss that it computes.
#pragma once

#include "train/diagnostics/case.h"
#include "train/diagnostics/lab.h"

namespace hg::doctor {

/// The `GradientCheck` of src/base/types/doctor.ts.
Result<Json> checkGradients(const Case& it, Lab& lab, const Json& json);

}  // namespace hg::doctor
