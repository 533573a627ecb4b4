// The plan that all sites train by: the network, the options of `fit`, and the preprocessing.
#pragma once

#include <optional>
#include <span>

#include "federated/sites/messages.h"

namespace hg::sites {

/// The default network and the preprocessing of photos, which need no statistics.
struct PhotoModel {
  Json spec;
  Json preprocessing;

  void declare(Fields& f) {
    f.requireAll();
    f.add("spec", spec);
    f.add("preprocessing", preprocessing);
  }
};

/// `sums` adds up the sites' statistics. Fails with `invalidData`, and the cause, if they leave nothing to learn.
Result<TrainingPlan> agreePlan(const DataTask& task, const Outline& outline, std::span<const double> sums,
                               const std::optional<PhotoModel>& photos);

}  // namespace hg::sites
