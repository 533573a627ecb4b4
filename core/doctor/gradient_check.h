// Compares the gradients that the device computes with finite differences of the loss that it computes.
#pragma once

#include "doctor/case.h"
#include "doctor/lab.h"

namespace hg::doctor {

/// The `GradientCheck` of src/api/doctor.ts.
Result<Json> checkGradients(const Case& it, Lab& lab, const Json& json);

}  // namespace hg::doctor
