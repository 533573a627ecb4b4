// Names odd cells in a warning, by row, column and value.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/pipeline/dataset.h"
#include "data/pipeline/transform.h"
#include "data/warning.h"

namespace hg::data {

/// A number, or a date in UTC.
std::string valueText(double value, ColumnType type);

/// "99999 in row 13, -999 in row 20 and 4 more". `rows` are positions in the column.
std::string citeCells(const Column& column, std::span<const int> rows, std::span<const int> sourceRows);

/// Those of the rows whose values are beyond the fence.
std::vector<int> wildRows(const Column& column, std::span<const int> rows, const std::optional<Interval>& fence);

/// The warning `wildCells`, about one or more `rows`. `fate` says what becomes of them, as in "they count as missing".
DataWarning wildCellsWarning(const Column& column, std::span<const int> rows, std::span<const int> sourceRows,
                             std::string_view fate);

/// The warning `outsideTraining`, about one or more `rows` that are outside the transform's range.
DataWarning outsideWarning(const Column& column, std::span<const int> rows, std::span<const int> sourceRows,
                           const NumberTransform& transform);

}  // namespace hg::data
