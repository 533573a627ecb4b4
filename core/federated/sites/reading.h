// How a site's table is read: as the task declares it, and then as the plan's model takes it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/pipeline/format.h"
#include "data/warning.h"
#include "federated/sites/task_data.h"

namespace hg::sites {

/// For a task that declares its columns. A cell of another type is missing, and only the target must be there. The
/// group and the columns that the site ignores are read as ids, so that they keep rows together.
std::optional<data::TableSchema> declaredSchema(const DataTask& task, std::span<const std::string> ignore);

/// Makes a plan's schema take the `offered` columns, with the target last, whatever their types here. The others are
/// missing in every row. Fails with `invalidData` if no input is left.
Result<data::TableSchema> agreedSchema(data::TableSchema schema, std::span<const std::string> offered,
                                       std::vector<DataWarning>& warnings);

}  // namespace hg::sites
