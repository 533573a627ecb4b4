// Finds the columns that identify people or things, by their headers and by their values, repeated or not.
#pragma once

#include <span>

#include "data/table/reading.h"

namespace hg::sheet {

/// Whether a column is an identifier on its own evidence. Its type is the guess so far: a number, or none for words.
bool isIdentifier(const ColumnReading& plan);

/// Whether a column's values pair off with those of an identifier that repeats, as names do with patients' numbers.
bool mirrorsIdentifier(const ColumnReading& plan, std::span<const ColumnReading> plans);

}  // namespace hg::sheet
