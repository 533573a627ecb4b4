// Finds the column that tells the time, or the columns that do so together, and reads each row's time from them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/schema.h"
#include "data/pipeline/dataset.h"

namespace hg::series {

struct TimeColumn {
  /// What a column adds to the time. Saved models name these, in this order. The last two are times of day in
  /// digits alone, such as 930 or 093000.
  enum class Part : uint8_t { whole, year, quarter, month, week, day, clock, hour, minute, second, hhmm, hhmmss };
  std::string name;
  Part part = Part::whole;

  void declare(Fields& f);
};

struct Times {
  enum class Kind : uint8_t { number, date, timeOfDay };
  Kind kind = Kind::number;
  /// One for each row, or NaN. A date is an instant.
  std::vector<double> values;
  /// It tells the zone.
  data::ColumnFormat format = {};
};

/// `named` is the option `time`, or is empty. A date or a year that repeats is joined with the columns that refine it,
/// if `mayJoin`. The columns at the positions `taken` play other parts.
Result<std::vector<TimeColumn>> findTime(const data::Dataset& dataset, std::span<const std::string> named,
                                         std::span<const int> taken, bool mayJoin);

Result<Times> readTimes(const data::Dataset& dataset, std::span<const TimeColumn> columns);

/// The reader takes counters and serial numbers for ids, but as a time or a target they are numbers. Gives nothing for
/// any other coded column.
std::optional<std::vector<double>> numbersIn(const data::Column& column);

}  // namespace hg::series
