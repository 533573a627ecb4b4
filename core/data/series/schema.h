// How a model reads later rows of a series.
#pragma once

#include <span>

#include "data/series/series.h"

namespace hg::series {

/// Adds to the reader's own options the columns of time, the dataset's `columns`, and the group's, whose names it
/// does not keep.
data::TableSchema schemaOf(const Series& series, data::TableSchema reading, std::span<const int> columns);

}  // namespace hg::series
