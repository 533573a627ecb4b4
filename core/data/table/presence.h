// Whether later rows hold the columns that a model needs.
#pragma once

#include <string>
#include <vector>

#include "base/schema.h"
#include "data/pipeline/dataset.h"
#include "data/warning.h"

namespace hg::table {

/// What was found of the columns that a model asked for.
struct Presence {
  /// The inputs' names, and then the target's if answers are needed.
  std::vector<std::string> wanted;
  bool needsTarget = false;
  int rows = 0;
  /// For each wanted column, how many rows lack a value, or -1 if the rows have no such column.
  std::vector<int> missing;
  /// The rows' other columns.
  std::vector<std::string> unread;
  /// Objects have keys, and may leave one out for a missing value. A file with a header may not.
  bool hasKeys = false;

  void declare(Fields& f);
};

/// Gives the warnings `absentColumn` and `misspeltKey`. Fails with `invalidData` for an absent target, for a column
/// that a header lacks, for rows with none of the inputs, and for a key that is a slip away from an absent one.
Result<std::vector<DataWarning>> checkPresence(const Presence& presence);

/// The warning `emptyRows`, if some rows but not all have no value in any column.
std::vector<DataWarning> noteEmptyRows(const data::Dataset& dataset);

}  // namespace hg::table
