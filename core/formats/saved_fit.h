// A model's latest fit, as the `fit` member of a model file holds it. docs/model-file.md names the members.
#pragma once

#include <string>
#include <string_view>

#include "model/model_graph.h"
#include "train/train_state.h"

namespace hg {

/// JSON text. It leaves out what the loss monitor has seen and any validation that has begun, and of a private fit the
/// epoch's sums, which are exact.
std::string writeSavedFit(const FitRecord& fit);

/// Reads what any release wrote. Fails with `invalidFile` or `tooLarge`.
Result<FitRecord> readSavedFit(std::string_view text, const ModelGraph& network);

}  // namespace hg
