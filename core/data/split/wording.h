// Says which split was chosen and why, and what became of each identifier.
#pragma once

#include <string>
#include <vector>

#include "data/split/examples.h"
#include "data/split/groups.h"
#include "data/split/splitter.h"

namespace hg::data {

/// What the splitter found, and what it did.
struct SplitFindings {
  SplitKind kind = SplitKind::random;
  /// The column that orders the examples, in a split by time.
  const SplitColumn* clock = nullptr;
  /// Whether the target drifts over `clock`, where nobody asked for a split by time.
  bool drifts = false;
  /// Why a target that drifts is not split by time, if so.
  std::string obstacle;
  /// Whether the groups of the identifiers are each on one side.
  bool keepsGroups = true;
  /// The examples that repeat another, if they are kept from being on both sides.
  int copies = 0;
  std::vector<DataWarning> warnings;
};

SplitReport describeSplit(const Examples& examples, const SplitOptions& options, const Groups& groups,
                          const SplitFindings& findings);

}  // namespace hg::data
