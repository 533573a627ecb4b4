// Makes a series a table in which each row stands alone: its columns say how each reading departs from those around it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/schema.h"
#include "data/series/series.h"

namespace hg::anomaly {

/// One column of the series.
struct Reading {
  std::string name;
  /// A number's usual change from one step to the next. With several series, each has its own instead.
  std::optional<double> unit = {};
  /// Whether its value is judged too, which suits a number that does not drift.
  bool hasLevel = false;

  void declare(Fields& f);
};

/// What a model keeps, to make the same columns of later rows.
struct ResidualRules {
  std::vector<Reading> readings;
  /// The steps on each side of the running medians, beyond the nearest neighbours.
  std::vector<int> reaches;

  void declare(Fields& f);
};

/// `columns` are positions in the series' dataset, of numbers and categories.
ResidualRules fitResiduals(const series::Series& series, std::span<const int> columns);

/// Columns with an entry for each row of the series' dataset.
struct Residuals {
  std::vector<data::Column> columns;
  /// For each, the name of the column that it was made from.
  std::vector<std::string> sources;
};

/// Fails with `invalidOption` if the dataset lacks a reading.
Result<Residuals> residualsOf(const series::Series& series, const ResidualRules& rules);

}  // namespace hg::anomaly
