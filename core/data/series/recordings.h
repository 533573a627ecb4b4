// Reads the order of a file's rows, for what their times alone do not tell: that a clock passed midnight, that a timer
// started again, or that a date was mistyped.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/series/times.h"
#include "data/warning.h"

namespace hg::series {

/// A stretch of rows with one clock. A group has one, or one for each start of its timer.
struct Recording {
  int group = 0;
  /// From 1 where the group has several, and otherwise 0.
  int take = 0;
};

struct OrderedRows {
  std::vector<Recording> recordings;
  /// For each row of the table. A row that is left out has -1.
  std::vector<int> recordingOf;
  /// The rows that are kept, by recording and then by time.
  std::vector<int> order;
  /// The usual distance between the distinct times of a recording, or 0 if there is none.
  double usual = 0;
};

/// What the order of the rows in their file is trusted to tell.
enum class RowOrder : uint8_t { nothing, allButRestarts, all };

/// Adds a day to each time of day that follows a midnight. `groups` has each row's code, or -1.
OrderedRows orderRows(Times& times, std::span<const int> groups, std::span<const int> sourceRows, RowOrder rowOrder,
                      std::vector<DataWarning>& warnings);

}  // namespace hg::series
