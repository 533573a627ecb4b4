// Finds the notes below a table: sources, balances, the title of whatever follows.
#pragma once

#include "data/table/rows.h"

namespace hg::sheet {

/// The most rows that notes may take.
constexpr int kLongestFooter = 40;

struct TableEnds {
  /// The first rows of the body, and the last, each with as many cells as it was written with.
  HeldRows head;
  HeldRows tail;
  int width = 0;
  /// Whether a row's length means something, as it does in text.
  bool hasLengths = false;
  /// Whether a row that is nearly empty may be data, as it may when each row is to be answered.
  bool trustsSparseRows = false;
};

/// How many rows at the end of the tail are notes. The tail's first row never is.
int countNotes(const TableEnds& table);

}  // namespace hg::sheet
