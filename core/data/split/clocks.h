// Finds the columns that say when each example was recorded.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/split/examples.h"

namespace hg::data {

/// Dates, and numbers that are named and spaced as years or times are. A date of birth says nothing of when a row was
/// recorded, and neither does a duration that is named "time". Inputs and ignored columns count alike.
std::vector<const SplitColumn*> clocksOf(const Examples& examples);

/// Dates that are written in several columns.
struct JoinedDates {
  /// Such as "year-month-day".
  std::string name;
  /// Milliseconds since 1970, to within a few days, and in the right order.
  std::vector<double> times;
};

/// From columns named year and month, with any day, hour and minute.
std::optional<JoinedDates> joinedDatesOf(const Examples& examples);

}  // namespace hg::data
