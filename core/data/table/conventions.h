// Decides how each column of numbers or dates is written, or says why the file leaves that open.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/result.h"
#include "data/table/reading.h"

namespace hg::sheet {

/// What holds for the whole file.
struct FileFacts {
  data::Conventions options;
  std::optional<int> firstYear;
  /// Empty unless the file is separated text.
  std::string separator;
  int thisYear = 0;
};

/// Fills in the format of each column that has values, and adds to the table's warnings.
Result<> settleConventions(std::span<ColumnReading> plans, const FileFacts& facts, RawTable& table);

}  // namespace hg::sheet
