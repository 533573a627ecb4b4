#include "data/table/footer.h"

#include <algorithm>

#include "base/shape.h"
#include "data/table/cells.h"

namespace hg::sheet {
namespace {

/// A word among values. One that starts with a digit is more likely a slip, such as `3o`.
bool hasMisplacedWord(const HeldRow& row, const TableEnds& table) {
  for (size_t i = 0; i < row.cells.size(); ++i) {
    if (!isWord(row[i]) || isDigit(row[i].front())) continue;
    if (holdsValues(table.head, i) || holdsValues(table.head.first(std::min<size_t>(table.head.size(), 2)), i)) {
      return true;
    }
  }
  return false;
}

bool hasOddLength(const HeldRow& row, const TableEnds& table) {
  return table.hasLengths && (sizeOf(row.cells) < table.head.front().extent() || row.extent() > table.width);
}

/// Whether a row is a note even with no space above it.
bool isNote(const HeldRow& row, const TableEnds& table) {
  if (row.filled() == 0) return true;
  const std::string_view first = *std::ranges::find_if_not(row.cells, &std::string::empty);
  if (!isWord(first)) return false;
  if (row.filled() > 1) return hasOddLength(row, table) && hasMisplacedWord(row, table);
  if (table.trustsSparseRows) return first.contains(' ') && hasMisplacedWord(row, table);
  return (table.hasLengths && row.cells.size() == 1) || (table.width > 2 && first.contains(' '));
}

/// Whether a row that stands apart from the table is unlike its rows.
bool isAlien(const HeldRow& row, const TableEnds& table) {
  if (hasMisplacedWord(row, table)) return true;
  if (!isWord(row[0])) return false;
  const bool isSparse = row.filled() <= 2 && 2 * row.filled() <= table.head.front().filled();
  return hasOddLength(row, table) || (isSparse && (!table.trustsSparseRows || row[0].contains(": ")));
}

}  // namespace

int countNotes(const TableEnds& table) {
  const HeldRows rows = table.tail;
  const auto standsApart = [&](int i) { return rows[i].number > rows[i - 1].number + 1 || rows[i - 1].filled() == 0; };
  int end = sizeOf(rows);
  while (end > 1) {
    if (table.width < 2 ? rows[end - 1].filled() == 0 : isNote(rows[end - 1], table)) {
      --end;
      continue;
    }
    int start = end - 1;
    while (start > 0 && !standsApart(start)) --start;
    if (start == 0 || table.width < 2 || !isAlien(rows[start], table)) break;
    const HeldRows block = rows.subspan(start, end - start);
    if (2 * std::ranges::count_if(block, [&](const HeldRow& row) { return isAlien(row, table); }) <= sizeOf(block))
      break;
    end = start;
  }
  return sizeOf(rows) - end;
}

}  // namespace hg::sheet
