// The options of a model's calls, and with them those of optimisers and schedules.
#pragma once

#include "base/describe.h"
#include "formats/model_file.h"
#include "train/diagnostics/diagnosis.h"
#include "train/diagnostics/gradient_check.h"
#include "train/diagnostics/rates.h"
#include "train/given_weights.h"
#include "train/learn.h"
#include "train/options.h"

namespace hg::subjects {

inline Json training(schema::Describer& d) {
  return std::vector{d.describe<ModelOptions>(),
                     d.describe<FitOptions>(),
                     d.describe<LearnOptions>(),
                     d.describe<EvaluateOptions>(),
                     d.describe<PredictOptions>(),
                     d.describe<InputGradientOptions>(),
                     d.describe<SaveOptions>(),
                     d.describe<SetWeightsOptions>(),
                     d.describe<doctor::ExamineOptions>(),
                     d.describe<doctor::GradientCheckOptions>(),
                     d.describe<doctor::LearningRateOptions>(),
                     d.describe<Patience>()};
}

}  // namespace hg::subjects
