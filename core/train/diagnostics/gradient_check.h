// Compares the gradients that the device computes with finite differences of the loss that it computes.
#pragma once

#include "train/diagnostics/context.h"
#include "train/diagnostics/device_queue.h"

namespace hg::doctor {

struct GradientCheckOptions {
  int examples = 16;
  double tolerance = 0.02;

  void declare(Fields& f);
};

/// The `GradientCheck` of src/base/types/doctor.ts.
Result<Json> checkGradients(const Context& context, DeviceQueue& queue, const GradientCheckOptions& options);

}  // namespace hg::doctor
