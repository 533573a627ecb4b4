// From a symptom that the LossMonitor saw to a finding: its cause, and what to do.
#pragma once

#include <string_view>

#include "train/diagnostics/context.h"
#include "train/diagnostics/device_queue.h"
#include "train/diagnostics/examination.h"

namespace hg::doctor {

struct ExamineOptions {
  int examples = kUsualSample;

  void declare(Fields& f);
};

/// A list with the finding, or an empty one if a closer look shows that nothing is wrong.
Result<Json> diagnose(const Context& context, DeviceQueue& queue, std::string_view code, const Json& symptom);

/// The `Examination` of src/base/types/doctor.ts.
Result<Json> examineOnRequest(const Context& context, DeviceQueue& queue, const ExamineOptions& options);

}  // namespace hg::doctor
