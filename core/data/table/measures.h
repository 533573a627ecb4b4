// The unit of a column whose cells or header name one, and how a later file's units become those of training.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "data/table/reading.h"

namespace hg::sheet {

/// The unit that suits most of a column's amounts.
struct CommonUnit {
  std::string unit;
  /// How many cells are in it, or convert to it.
  int count = 0;
  /// The first of those that are in another.
  Evidence converted;
  /// Whether numbers with no unit are beyond doubt: the header names it, or all the amounts have one unit.
  bool settlesBare = true;
};

CommonUnit commonUnitOf(const ColumnReading& plan);

/// As `data::conversion`, but "m" is a minute among times, and a number with no unit stays as it is.
std::optional<data::Conversion> conversionOfCell(std::string_view from, std::string_view to);

/// Fills in the unit of a column of numbers. It refuses units that cannot become the model's.
Result<> settleUnit(ColumnReading& plan, RawTable& table);

}  // namespace hg::sheet
