// The columns that tell the series of one table apart, such as a store and an item.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/pipeline/dataset.h"

namespace hg::series {

/// The rows that agree in each of some columns are one group.
struct Groups {
  /// For each row, from 0 in the order of the columns' levels, or -1 where a value is missing.
  std::vector<int> codes;
  /// Each group's value in each column. With no column there is one group.
  std::vector<std::vector<std::string>> names;
};

Groups groupsIn(const data::Dataset& dataset, std::span<const int> columns);

struct GroupSearch {
  /// The columns that tell apart rows which would share a time, in the table's order.
  std::vector<int> columns;
  /// Whether each of their groups has a row at regular times, as a series does and a log of events does not.
  bool areSeries = false;
};

/// Looks among the columns that are not `taken`, for what `groups` still lacks. It finds none if few times repeat.
GroupSearch findGroupColumns(const data::Dataset& dataset, std::span<const double> times, const Groups& groups,
                             std::span<const int> taken);

/// The label of sensors that report in turn: never at one time, but each at one steady pace, of less than a day.
std::optional<int> findTurnsColumn(const data::Dataset& dataset, std::span<const double> times,
                                   std::span<const int> taken);

/// The label of series that follow one another and share few times or none. One series has phases that do so too, so
/// their times must overlap, or the header must name a thing such as a shop.
std::optional<int> findSuccessionColumn(const data::Dataset& dataset, std::span<const double> times, bool dated,
                                        std::span<const int> taken);

/// The finest identifier whose values each have one long stretch of rows, as recordings that follow one another do.
std::optional<int> findSessionColumn(const data::Dataset& dataset, std::span<const int> taken);

}  // namespace hg::series
