// Decides each column's type from its survey.
#pragma once

#include <span>
#include <string_view>

#include "data/table/reading.h"

namespace hg::sheet {

/// Gives a type to each column that has none, but for those of words, and adds to the table's warnings.
void decideTypes(std::span<ColumnReading> plans, RawTable& table);

/// The type of a column of words.
Type typeOfWords(const ColumnReading& plan, int present, std::span<const std::string_view> levels);

}  // namespace hg::sheet
