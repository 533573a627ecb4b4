// Reads the task of a federation strictly.
#pragma once

#include "base/json.h"
#include "base/result.h"

namespace hg::federated {

/// The task with its defaults, and its members in a fixed order. `data`, `spec` and the optimiser are passed on as they
/// are, for their own readers.
Result<Json> checkTask(const Json& task);

}  // namespace hg::federated
