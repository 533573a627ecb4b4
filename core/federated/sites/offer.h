// Which columns of its table a site offers to the model. No other is described, measured or encoded.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/pipeline/dataset.h"
#include "data/warning.h"
#include "federated/sites/task_data.h"

namespace hg::sites {

/// Positions among the table's columns.
struct Offer {
  std::vector<int> inputs;
  int target = 0;
  /// The task's `group`, if the table has it.
  std::optional<int> group;
  /// The other columns that identify people or things.
  std::vector<int> identifiers;
  /// Those that the task or the site ignores, of whatever type.
  std::vector<int> ignored;
};

/// `ignore` names the site's own columns to keep out. Fails with the cause if the table does not suit the task.
Result<Offer> offerOf(const DataTask& task, const data::Dataset& table, std::span<const std::string> ignore,
                      std::vector<DataWarning>& warnings);

DataWarning absentColumnWarning(const std::string& name);

}  // namespace hg::sites
