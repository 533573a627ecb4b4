// The coordinator's side of the first exchange: from the sites' descriptions to an outline.
#pragma once

#include <optional>
#include <span>

#include "federated/sites/messages.h"

namespace hg::sites {

/// The outline that needs no word from any site, if the task says enough.
std::optional<Outline> declaredOutline(const DataTask& task);

/// Takes descriptions that `readDescription` gave. Fails with `invalidData`, and the cause, if they leave nothing to
/// learn.
Result<Outline> agreeOutline(const DataTask& task, std::span<const Description> descriptions);

/// Fails unless the task's spec has an output for each class, or else for each of so many amounts.
Result<> checkOutputs(const DataTask& task, const std::optional<Labels>& labels, int amounts = 1);

/// The warnings' messages, to follow an error that they explain.
std::string causesIn(std::span<const DataWarning> warnings);

}  // namespace hg::sites
