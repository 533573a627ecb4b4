#include "data/table/header.h"

#include <algorithm>
#include <map>

#include "base/shape.h"
#include "data/table/cells.h"
#include "data/table/dates.h"
#include "data/table/forms.h"
#include "data/table/numbers.h"

namespace hg::sheet {
namespace {

/// How far below the first plausible header the true one may be.
constexpr size_t kLongestPreamble = 30;

int filledIn(const HeldRow& row) {
  return static_cast<int>(std::ranges::count_if(row.cells, [](const std::string& cell) { return !cell.empty(); }));
}

int valuesIn(const HeldRow& row) { return static_cast<int>(std::ranges::count_if(row.cells, isValue)); }

/// The most common number of filled cells, and the larger on a tie.
int usualFill(std::span<const HeldRow> rows) {
  std::map<int, int> counts;
  for (const HeldRow& row : rows) ++counts[filledIn(row)];
  int usual = 0;
  int most = 0;
  for (const auto& [fill, count] : counts) {
    if (count < most) continue;
    usual = fill;
    most = count;
  }
  return usual;
}

/// Whether `row` has a word at the top of a column of numbers or dates.
bool namesValues(const HeldRow& row, std::span<const HeldRow> below) {
  below = below.first(std::min<size_t>(below.size(), 10));
  const MissingRules rules;
  for (size_t i = 0; i < row.cells.size(); ++i) {
    if (isValue(row.cells[i]) || rules.judge(row.cells[i]) != Missing::no) continue;
    const auto values = std::ranges::count_if(
        below, [&](const HeldRow& other) { return i < other.cells.size() && isValue(other.cells[i]); });
    if (2 * values > sizeOf(below)) return true;
  }
  return false;
}

/// Years, pixel positions and wavelengths make headers of numbers, which rise in even steps.
bool isScale(const HeldRow& row) {
  std::vector<double> numbers;
  for (const std::string& cell : row.cells) {
    if (const auto number = parsePlain(withoutMark(cell))) numbers.push_back(*number);
  }
  if (numbers.size() < 2 || numbers[1] <= numbers[0]) return false;
  const double step = numbers[1] - numbers[0];
  for (size_t i = 2; i < numbers.size(); ++i) {
    if (numbers[i] - numbers[i - 1] != step) return false;
  }
  return numbers.size() > 3 || (step == 1 && (numbers[0] == 0 || numbers[0] > 1900));
}

/// An e-mail address above another names no column, and a model must not keep it as if it did.
bool continuesIdentifiers(const HeldRow& row, const HeldRow& next) {
  for (size_t i = 0; i < std::min(row.cells.size(), next.cells.size()); ++i) {
    for (const auto isForm : {isLocator, isDialled, isSerial}) {
      if (isForm(row.cells[i]) && isForm(next.cells[i])) return true;
    }
  }
  return false;
}

bool isData(std::span<const HeldRow> rows, size_t at) {
  const auto below = rows.subspan(at + 1);
  if (namesValues(rows[at], below)) return false;
  if (valuesIn(rows[at]) == 0) return !below.empty() && continuesIdentifiers(rows[at], below.front());
  return !isScale(rows[at]) || (!below.empty() && isScale(below.front()));
}

/// A comment, or a block of notes that is as wide as the table, gives way to a row of names below it.
size_t pastNotes(std::span<const HeldRow> rows, size_t first, int usual) {
  const size_t stop = std::min(rows.size() - 1, first + kLongestPreamble);
  for (size_t i = first + 1; i < stop; ++i) {
    const bool isApart = rows[i].number > rows[i - 1].number + 1 || rows[i - 1].cells.front().starts_with('#');
    if (!isApart || filledIn(rows[i]) < usual || valuesIn(rows[i]) > 0 || rows[i].cells == rows[first].cells) continue;
    const bool followsTable = i > first + 1 && namesValues(rows[first], rows.subspan(first + 1, i - first - 1)) &&
                              valuesIn(rows[first]) == 0 && usual > 2;
    if (!followsTable && !rows[i].cells.front().starts_with('#') && namesValues(rows[i], rows.subspan(i + 1))) return i;
  }
  return first;
}

bool hasMostOf(const HeldRow& row, std::span<const std::string> expected) {
  expected = expected.first(std::min<size_t>(expected.size(), 20));
  const auto found = std::ranges::count_if(expected, [&](const std::string& name) {
    return std::ranges::any_of(row.cells, [&](const std::string& cell) { return sameWord(withoutMark(cell), name); });
  });
  return 2 * found > sizeOf(expected);
}

}  // namespace

bool startsWithUnits(std::span<const HeldRow> body) {
  if (body.size() < 3 || valuesIn(body[0]) > 0 || !namesValues(body[0], body.subspan(1))) return false;
  // With one such column, it is more likely a slip than a unit.
  return valuesIn(body[1]) > 1;
}

int extentOf(const HeldRow& row) {
  int extent = sizeOf(row.cells);
  while (extent > 0 && row.cells[extent - 1].empty()) --extent;
  return extent;
}

bool isValue(std::string_view cell) {
  return parseNumber(cell, '.') || parseNumber(cell, ',') || parseDate(cell).isValid();
}

TableStart findStart(std::span<const HeldRow> rows, std::span<const std::string> expected) {
  for (size_t i = 0; i < rows.size(); ++i) {
    if (hasMostOf(rows[i], expected)) return {i};
  }
  const int usual = usualFill(rows);
  size_t first = 0;
  while (filledIn(rows[first]) < usual) ++first;
  // A header may leave some columns unnamed, and the first rows of data may have gaps.
  if (isData(rows, first)) {
    for (size_t i = first; i-- > 0 && 2 * filledIn(rows[i]) >= usual;) {
      if (!isData(rows, i)) {
        const bool isTitle = filledIn(rows[i]) == 1 && extentOf(rows[i]) == 1;
        if (!isTitle) first = i;
        break;
      }
      first = i;
    }
  } else if (first > 0 && rows[first - 1].cells.front().empty() && filledIn(rows[first - 1]) == usual - 1 &&
             !namesValues(rows[first], rows.subspan(first + 1))) {
    --first;
  }
  first = pastNotes(rows, first, usual);
  return {first, !isData(rows, first)};
}

}  // namespace hg::sheet
