// Statements that mark each amount with a letter: D or C, S or H (Soll and Haben), Db or Cr.
#pragma once

#include "data/table/reading.h"

namespace hg::sheet {

/// Rewrites such marks as DR and CR. One cell cannot tell them from units, so the column must have both of a pair,
/// unless a model has it as a number that may be negative, with no unit but a currency.
void spellLedgerMarks(const ColumnReading& plan);

}  // namespace hg::sheet
