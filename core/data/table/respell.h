// A table that was read without a model's schema made choices of its own. Where those differ from the model's, its
// values are written out as cells again, and read as any file is.
#pragma once

#include "data/table/reading.h"
#include "data/table/typed_column.h"

namespace hg::sheet {

/// Whether a column is already what the plan would make it.
bool isAsWanted(const ColumnOutline& column, const ColumnReading& plan);

/// Cells that mean what the column's own did.
Cells respell(const TypedColumn& column, const ColumnReading& plan);

}  // namespace hg::sheet
