// The plan that all sites train by: the network, the options of `fit`, and the preprocessing.
#pragma once

#include <optional>
#include <span>

#include "federated/sites/messages.h"

namespace hg::sites {

/// `sums` adds up the sites' statistics. Fails with `invalidData`, and the cause, if they leave nothing to learn.
Result<TrainingPlan> agreePlan(const DataTask& task, const Outline& outline, std::span<const double> sums);

}  // namespace hg::sites
