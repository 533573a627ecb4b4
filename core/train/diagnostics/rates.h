// Trains a copy of the weights for a few steps, to see what other learning rates would do.
#pragma once

#include <optional>
#include <vector>

#include "train/diagnostics/context.h"
#include "train/diagnostics/device_queue.h"

namespace hg::doctor {

struct LearningRateOptions {
  std::optional<Optimizer> optimizer;
  std::optional<int> batchSize;
  std::optional<double> clipNorm;
  double from = 1e-6;
  double to = 10;
  int steps = 100;

  void declare(Fields& f);
};

/// The loss that a short run ends with at each rate, on the same batches. It is infinite for a run that blew up.
Result<std::vector<double>> tryRates(const Context& context, DeviceQueue& queue, const std::vector<double>& rates);

/// Trains the doctor's copy at the context's rate, and leaves it just before its loss blows up, if that happens soon.
/// False if the first step is bad already, so that the copy is of no use.
Result<bool> approachDivergence(const Context& context, DeviceQueue& queue);

/// The `LearningRateSearch` of src/base/types/doctor.ts. The options' optimiser and batch take the place of the
/// context's.
Result<Json> findLearningRate(Context& context, DeviceQueue& queue, const LearningRateOptions& options);

}  // namespace hg::doctor
