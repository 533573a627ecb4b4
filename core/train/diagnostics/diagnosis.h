// From a symptom that the LossMonitor saw to a finding: its cause, and what to do.
#pragma once

#include <string_view>

#include "train/diagnostics/case.h"
#include "train/diagnostics/lab.h"

namespace hg::doctor {

/// A list with the finding, or an empty one if a closer look shows that nothing is wrong.
Result<Json> diagnose(const Case& it, Lab& lab, std::string_view code, const Json& symptom);

/// The `Examination` of src/base/types/doctor.ts.
Result<Json> examineOnRequest(const Case& it, Lab& lab, const Json& json);

}  // namespace hg::doctor
