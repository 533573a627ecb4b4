#include "data/table/header.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/shape.h"
#include "data/table/cells.h"
#include "data/table/dates.h"
#include "data/table/forms.h"
#include "data/table/numbers.h"

namespace hg::sheet {
namespace {

/// How far below the first plausible header the true one may be.
constexpr size_t kLongestPreamble = 60;
/// The most rows above or below a row of names that belong to the header too.
constexpr size_t kMostUpperLevels = 2;
constexpr size_t kMostLowerRows = 4;

using Counts = std::unordered_map<std::string_view, int>;

/// The most common measure of the rows, and the larger on a tie.
int usual(HeldRows rows, int (*measure)(const HeldRow&)) {
  std::map<int, int> counts;
  for (const HeldRow& row : rows) ++counts[measure(row)];
  int commonest = 0;
  int most = 0;
  for (const auto& [value, count] : counts) {
    if (count < most) continue;
    commonest = value;
    most = count;
  }
  return commonest;
}

bool namesValues(HeldRows rows, size_t at) { return namedValueColumns(rows[at], rows.subspan(at + 1)) > 0; }

/// Years, pixel positions and wavelengths make headers of numbers, which rise in even steps.
bool isScale(const HeldRow& row) {
  std::vector<double> numbers;
  for (const std::string& cell : row.cells) {
    if (const auto number = parsePlain(withoutMark(cell))) numbers.push_back(*number);
  }
  if (numbers.size() < 2 || numbers[1] <= numbers[0] || sizeOf(numbers) < row.values()) return false;
  const double step = numbers[1] - numbers[0];
  for (size_t i = 2; i < numbers.size(); ++i) {
    if (numbers[i] - numbers[i - 1] != step) return false;
  }
  return numbers.size() > 3 || (step == 1 && (numbers[0] == 0 || numbers[0] > 1900));
}

/// Whether a row's values are all years, and there are several.
bool hasOnlyYears(const HeldRow& row) {
  const auto years = std::ranges::count_if(row.cells, [](const std::string& marked) {
    const std::string_view cell = withoutMark(marked);
    return cell.size() == 4 && (cell.starts_with("19") || cell.starts_with("20")) && std::ranges::all_of(cell, isDigit);
  });
  return years > 1 && years == row.values();
}

/// Days or months name the columns of a wide table. In a row of data, a date has other dates below it.
bool hasDatesOverNumbers(const HeldRow& row, HeldRows below) {
  int dates = 0;
  for (size_t i = 0; i < row.cells.size(); ++i) {
    if (!isValue(row[i])) continue;
    const auto hasDate = [i](const HeldRow& other) { return parseDate(other[i]).isValid(); };
    if (!hasDate(row) || std::ranges::any_of(below.first(std::min<size_t>(below.size(), 10)), hasDate)) return false;
    dates += holdsValues(below, i) ? 1 : 0;
  }
  return dates > 1;
}

/// pandas names its row numbers nothing, and a column that has no name 0.
bool isSeriesHeader(const HeldRow& row, HeldRows below) {
  return row[0].empty() && row[1] == "0" && below.size() > 1 && below[0][0] == "0" && below[1][0] == "1";
}

/// An e-mail address above another names no column, and a model must not keep it as if it did.
bool continuesIdentifiers(const HeldRow& row, const HeldRow& next) {
  for (size_t i = 0; i < row.cells.size(); ++i) {
    for (const auto isForm : {isLocator, isDialled, isSerial}) {
      if (!row[i].empty() && !next[i].empty() && isForm(row[i]) && isForm(next[i])) return true;
    }
  }
  return false;
}

/// Of the columns of categories below a row, how many have the row's own cell as one of them.
struct Recurrence {
  int categories = 0;
  int recurring = 0;
};

Recurrence recurrenceOf(const HeldRow& row, HeldRows below) {
  const auto isCopy = [&](const HeldRow& other) { return other.cells == row.cells; };
  // A header comes again now and then, where files were joined.
  const bool countsCopies = 8 * std::ranges::count_if(below, isCopy) > sizeOf(below) && below.size() > 8;
  std::vector<const HeldRow*> others;
  for (const HeldRow& other : below) {
    if (countsCopies || !isCopy(other)) others.push_back(&other);
  }
  Recurrence found;
  for (size_t i = 0; i < row.cells.size(); ++i) {
    Counts counts;
    for (const HeldRow* other : others) ++counts[(*other)[i]];
    // A column of marks may hold its own name or nothing.
    const bool isMarks = counts.erase("") > 0 && counts.size() < 2;
    if (isMarks || row[i].empty() || 2 * counts.size() > others.size() || holdsValues(below, i)) continue;
    ++found.categories;
    found.recurring += counts.contains(row[i]) ? 1 : 0;
  }
  return found;
}

/// A row of words is data if they are those of their columns. One such column may be `smoker` above `smoker` and
/// `non-smoker`, so it counts only beside a sentence.
bool continuesCategories(const HeldRow& row, HeldRows below) {
  const auto [categories, recurring] = recurrenceOf(row, below);
  const bool hasSentence = std::ranges::any_of(
      row.cells, [](const std::string& cell) { return std::ranges::count(cell, ' ') >= 3 && !cell.ends_with('?'); });
  return 3 * recurring >= 2 * categories && recurring >= (hasSentence ? 1 : 2);
}

bool isData(HeldRows rows, size_t at) {
  if (namesValues(rows, at)) return false;
  const HeldRow& row = rows[at];
  const HeldRows below = rows.subspan(at + 1);
  if (row.values() > 2 && hasOnlyYears(row) && !below.empty() && !hasOnlyYears(below.front()) &&
      row.values() == below.front().values())
    return false;
  if (isSeriesHeader(row, below) || hasDatesOverNumbers(row, below)) return false;
  if (row.values() > 0) return !isScale(row) || (!below.empty() && isScale(below.front()));
  return !below.empty() && (continuesIdentifiers(row, below.front()) || continuesCategories(row, below));
}

/// A comment, or a block of settings that is as wide as the table or wider, gives way to a row of names below it.
size_t pastNotes(HeldRows rows, size_t first, int fill) {
  const int length = usual(rows, [](const HeldRow& row) { return sizeOf(row.cells); });
  // A row of a table has no word in a first column of values, and a setting has its name there.
  bool areSettings = true;
  bool hasValues = false;
  bool isWider = true;
  for (size_t i = first + 1; i < std::min(rows.size() - 1, first + kLongestPreamble); ++i) {
    const HeldRow& above = rows[i - 1];
    areSettings &= isWord(above[0]);
    hasValues |= above.values() > 0 || above[0].ends_with(':');
    isWider &= above.extent() > length + 1;
    const bool isComment = above[0].starts_with('#');
    if (!isComment && !areSettings && !isWider) break;
    if (rows[i].filled() < fill || rows[i].values() > 0 || rows[i][0].starts_with('#')) continue;
    const bool endsSettings = areSettings && hasValues && isValue(rows[i + 1 + (i + 3 < rows.size() ? 2 : 0)][0]);
    if ((isComment || ((isWider || endsSettings) && rows[i].extent() <= length + 1)) && namesValues(rows, i)) return i;
  }
  return first;
}

/// Below names on several levels, pandas gives those of its index a row of their own, which has nothing else.
bool namesIndex(HeldRows rows, size_t at) {
  if (at < 2 || at + 1 >= rows.size() || rows[at - 2].number + 2 != rows[at].number) return false;
  const HeldRow& row = rows[at];
  const int width = row.extent();
  if (row.filled() != width || row.values() > 0 || rows[at + 1].filled() <= width) return false;
  // The cells above are empty, but for the last, which may name the lower level.
  for (int i = 0; i < width; ++i) {
    if (!rows[at - 2][i].empty() || (i + 1 < width && !rows[at - 1][i].empty())) return false;
  }
  return !rows[at - 2][width].empty() && !rows[at - 1][width].empty();
}

/// The first row that is as full as the table's, or the names just above it.
size_t findStart(HeldRows rows) {
  const int fill = usual(rows, [](const HeldRow& row) { return row.filled(); });
  size_t first = 0;
  while (rows[first].filled() < fill) ++first;
  // A header may leave some columns unnamed, and the first rows of data may have gaps.
  if (isData(rows, first)) {
    const auto isOfTable = [&, length = rows[first].cells.size()](const HeldRow& row) {
      const bool hasGaps = row.values() > 0 && !row.isLone() && (row.cells.size() == length || isValue(row[0]));
      return hasGaps || 2 * row.filled() >= fill;
    };
    for (size_t i = first; i-- > 0 && isOfTable(rows[i]);) {
      if (!isData(rows, i)) {
        if (!rows[i].isLone()) first = i;
        break;
      }
      first = i;
    }
    if (namesIndex(rows, first)) {
      --first;
    } else if (first > 0 && namesIndex(rows, first - 1) && isData(rows, first)) {
      first -= 2;
    }
  } else if (first > 0 && rows[first - 1][0].empty() && rows[first - 1].filled() == fill - 1 &&
             (!namesValues(rows, first) || (isValue(rows[first][0]) && rows[first - 1].values() == 0))) {
    --first;
  }
  return pastNotes(rows, first, fill);
}

Counts countsOf(std::span<const std::string> names) {
  Counts counts;
  for (const std::string& name : names) {
    if (!name.empty()) ++counts[name];
  }
  return counts;
}

bool hasRepeats(const HeldRow& row) { return sizeOf(countsOf(row.cells)) < row.filled(); }

/// Whether `row` has a cell where `other` has none.
bool fillsGapOf(const HeldRow& row, const HeldRow& other) {
  for (size_t i = 0; i < row.cells.size(); ++i) {
    if (!row[i].empty() && other[i].empty()) return true;
  }
  return false;
}

/// Whether a name stands over several columns, as that of merged cells does.
bool hasSpans(const HeldRow& row) {
  for (size_t i = 1; i < row.cells.size(); ++i) {
    if (!row[i].empty() && row[i] == row[i - 1]) return true;
  }
  return false;
}

/// A row above the names belongs to them only if they need it, or if its cells were merged.
bool isUpperLevel(const HeldRow& upper, const HeldRow& names) {
  const size_t margin = std::ranges::find_if_not(names.cells, &std::string::empty) - names.cells.begin();
  const bool isTitle = upper.filled() == 1 && upper.extent() <= static_cast<int>(margin) + 1;
  if (upper.number + 1 != names.number || isTitle || upper[0].starts_with('#') || upper[0].ends_with(':')) return false;
  if (upper.values() > 0 && !hasOnlyYears(upper)) return false;
  return hasRepeats(names) || fillsGapOf(upper, names) || hasSpans(upper);
}

/// Puts the names of `upper` before those of `lower`. A name that spans columns may be written only over the first.
HeldRow joinLevels(const HeldRow& upper, const HeldRow& lower) {
  const Counts counts = countsOf(lower.cells);
  const bool mayRunOn = !hasSpans(upper);
  // Where some names are in the upper row alone, all that stand alone are there.
  const bool runsOverAll = fillsGapOf(upper, lower) || !hasRepeats(lower);
  HeldRow joined(upper.number, {});
  std::string_view group;
  for (size_t i = 0; i < std::max(upper.cells.size(), lower.cells.size()); ++i) {
    const bool runsOn = mayRunOn && !lower[i].empty() && (runsOverAll || counts.find(lower[i])->second > 1);
    if (!upper[i].empty() || !runsOn) group = withoutMark(upper[i]);
    const std::string_view own = withoutMark(lower[i]);
    joined.cells.push_back(own.empty() || own == group ? std::string(group)
                                                       : cat(group, group.empty() ? "" : " ", own));
    if (own.empty()) group = {};
  }
  return joined;
}

/// Orange's second row gives each column's type, and its third each column's role.
bool hasTypes(const HeldRow& row) {
  const auto isType = [](std::string_view cell) {
    return isAmong(cell, "c|d|s|t|continuous|discrete|string|text|time");
  };
  const auto types = std::ranges::count_if(row.cells, isType);
  const auto lists = std::ranges::count_if(row.cells, [](const std::string& cell) { return cell.contains(' '); });
  return types > 0 && row.filled() > 1 && types + lists == row.filled();
}

bool hasRoles(const HeldRow& row) {
  return std::ranges::all_of(row.cells, [](std::string_view cell) {
    return cell.empty() || cell.contains('=') || isAmong(cell, "class|meta|ignore|weight|c|m|i|w");
  });
}

/// Skips Orange's rows, and says whether they are there. In a table of words, they need a role to prove them.
bool skipTypes(HeldRows rows, Header& header) {
  const size_t at = header.body;
  if (at + 1 >= rows.size() || !hasTypes(rows[at])) return false;
  const HeldRow& next = rows[at + 1];
  const bool hasRoleRow = hasRoles(next);
  const bool hasClass = hasRoleRow && std::ranges::contains(next.cells, std::string_view("class"));
  if (!hasClass && !namesValues(rows, at) && namedValueColumns(rows[at], rows.subspan(at + 2)) == 0) return false;
  for (const std::string& type : rows[at].cells) {
    header.declared.push_back(isAmong(type, "d|discrete") || type.contains(' ') ? Declared::category : Declared::none);
  }
  header.body += hasRoleRow ? 2 : 1;
  return true;
}

/// Whether a row with no value, above the `data`, gives units, questions or types. It may also be a row with slips.
bool describesColumns(const HeldRow& row, const HeldRow& names, HeldRows data, bool isOneOfSeveral) {
  const int named = namedValueColumns(row, data);
  if (named == 0 || (data.size() < 2 && !isOneOfSeveral)) return false;
  const auto [categories, recurring] = recurrenceOf(row, data);
  if (2 * recurring > categories || (recurring > 0 && named == 1)) return false;
  if (named > 1 || isOneOfSeveral || categories > 0 || fillsGapOf(row, names)) return true;
  const bool hasBrackets = std::ranges::any_of(
      row.cells, [](const std::string& cell) { return cell.ends_with(')') || cell.ends_with(']'); });
  return hasBrackets || (std::ranges::count_if(row.cells, isWord) == 1 && data.front().filled() > 1);
}

/// How many rows below the names come before the data.
size_t countLowerRows(const HeldRow& names, HeldRows below) {
  // Qualtrics has a row of questions and a row of its own keys, even where all answers are words.
  if (below.size() > 1 && below[1][0].starts_with(R"({"ImportId")")) return 2;
  size_t wordy = 0;
  while (wordy < below.size() && wordy <= kMostLowerRows && below[wordy].values() == 0) ++wordy;
  if (wordy == below.size() || wordy > kMostLowerRows) return 0;
  size_t count = 0;
  while (count < wordy && describesColumns(below[count], names, below.subspan(wordy), wordy > 1)) ++count;
  return count;
}

/// The header whose fullest row of names is `at`, with the levels above it and the rows below.
Header headerAround(HeldRows rows, size_t at) {
  Header header = headerAt(rows, at);
  if (skipTypes(rows, header)) return header;
  HeldRow names = rows[at];
  int width = 0;
  for (const HeldRow& row : rows.subspan(at)) width = std::max(width, sizeOf(row.cells));
  while (header.first > 0 && at - header.first < kMostUpperLevels && isUpperLevel(rows[header.first - 1], names) &&
         rows[header.first - 1].extent() <= width) {
    names = joinLevels(rows[--header.first], names);
  }
  const auto needs = [&](const HeldRow& lower) {
    return (hasRepeats(names) || fillsGapOf(lower, names)) && !lower[0].starts_with('{');
  };
  if (at + 2 < rows.size() && hasOnlyYears(rows[at + 1]) && !hasOnlyYears(rows[at + 2]) && needs(rows[at + 1])) {
    ++header.body;
  }
  const bool hasIndexNames = header.body > header.first + 1 && namesIndex(rows, header.body);
  if (!hasIndexNames) header.body += countLowerRows(names, rows.subspan(header.body));
  while (header.units < header.body && needs(rows[header.units])) names = joinLevels(names, rows[header.units++]);
  if (hasIndexNames) {
    const HeldRow& index = rows[header.body];
    for (int i = 0; i < std::min(index.extent(), sizeOf(names.cells)); ++i) names.cells[i] = index[i];
    header.units = ++header.body;
  }
  header.names = std::move(names.cells);
  return header;
}

bool areAllNumbered(std::span<const std::string> names) {
  return std::ranges::all_of(names, [](const std::string& name) { return numberInName(name).has_value(); });
}

/// How many of the expected names are among the cells. An empty cell has its number as its name.
int matchesIn(std::span<const std::string> cells, std::span<const std::string> expected) {
  return static_cast<int>(std::ranges::count_if(expected, [&](const std::string& name) {
    const int number = numberInName(name).value_or(0);
    if (number > 0 && number <= sizeOf(cells) && cells[number - 1].empty() && !areAllNumbered(expected)) return true;
    return std::ranges::any_of(cells, [&](const std::string& cell) { return sameWord(withoutMark(cell), name); });
  }));
}

}  // namespace

std::optional<int> numberInName(std::string_view name) {
  constexpr std::string_view kStem = "column";
  if (!name.starts_with(kStem)) return std::nullopt;
  const std::string_view digits = name.substr(kStem.size());
  if (digits.empty() || digits.size() > 5 || !std::ranges::all_of(digits, isDigit)) return std::nullopt;
  return static_cast<int>(parsePlain(digits).value_or(0));
}

Header headerAt(HeldRows rows, size_t at) { return {at, at + 1, at + 1, rows[at].cells}; }

Header findHeader(HeldRows rows, std::span<const std::string> expected) {
  const size_t start = findStart(rows);
  const Header none{start, start, start};
  const bool isYears = start > 0 && hasOnlyYears(rows[start]) && start + 1 < rows.size() &&
                       !hasOnlyYears(rows[start + 1]) && isUpperLevel(rows[start - 1], rows[start]);
  Header found = isData(rows, start) && !isYears ? none : headerAround(rows, start);
  if (expected.empty()) return found;

  // A model knows its names, and so knows better than any rule.
  const auto some = expected.first(std::min<size_t>(expected.size(), 20));
  const int matches = matchesIn(found.names, some);
  for (size_t i = 0; i < rows.size() && matches < sizeOf(some); ++i) {
    const int count = matchesIn(rows[i].cells, some);
    if (count <= matches || 2 * count <= sizeOf(some)) continue;
    Header header = headerAround(rows, i);
    if (matchesIn(header.names, some) < count) header = {i, i + 1, header.body, rows[i].cells};
    return header;
  }
  return areAllNumbered(expected) && matches == 0 && !namesValues(rows, start) ? none : found;
}

}  // namespace hg::sheet
