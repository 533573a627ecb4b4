// Trains a copy of the weights for a few steps, to see what other learning rates would do.
#pragma once

#include <vector>

#include "train/diagnostics/case.h"
#include "train/diagnostics/lab.h"

namespace hg::doctor {

/// The loss that a short run ends with at each rate, on the same batches. It is infinite for a run that blew up.
Result<std::vector<double>> tryRates(const Case& it, Lab& lab, const std::vector<double>& rates);

/// Trains the doctor's copy at the case's rate, and leaves it just before its loss blows up, if that happens soon.
/// False if the first step is bad already, so that the copy is of no use.
Result<bool> approachDivergence(const Case& it, Lab& lab);

/// The `LearningRateSearch` of src/base/types/doctor.ts. The options' optimiser and batch take the place of the case's.
Result<Json> findLearningRate(Case& it, Lab& lab, const Json& json);

}  // namespace hg::doctor
