#include "data/table/grid.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/shape.h"
#include "base/suggest.h"
#include "data/pipeline/names.h"
#include "data/table/header.h"

namespace hg::sheet {
namespace {

/// How many rows show whether a table starts, and how many of them may be its titles.
constexpr size_t kLookahead = 12;
constexpr size_t kMostTitles = 3;
constexpr int kMostLoneRuns = 20;
constexpr size_t kMostSections = 10'000;
/// A section with no more rows may be a block of settings.
constexpr int kShortSection = 30;

bool isLone(Row row) {
  return (row.size() == 1 || row[1].empty()) && std::ranges::all_of(row.subspan(1), &std::string_view::empty);
}

/// The sections that have one header, and so are one table.
struct Group {
  std::vector<size_t> sections;
  int rows = 0;
  /// How many of a model's columns it has.
  int matches = 0;
};

}  // namespace

Grid::Grid(LayoutOptions options, RowShape shape) : options_(std::move(options)), shape_(shape) {
  sections_.emplace_back(options_, shape_);
}

void Grid::declare(size_t column, Declared declared) {
  if (declared_.size() <= column) declared_.resize(column + 1);
  declared_[column] = declared;
}

Result<> Grid::add(Row row) {
  const int number = ++rows_;
  Section& section = sections_.back();
  if (shape_ == RowShape::records) return section.add(number, row);
  const int header = options_.header.value_or(0);
  if (std::ranges::all_of(row, &std::string_view::empty)) {
    if (number == header) return fail("invalidOption", "the option header names row ", header, ", which is empty");
    section.addEmpty(number, row.size());
    return {};
  }
  if (number < header) {
    notes_.add(RowNotes::title, number);
    return {};
  }
  const bool followsOn = number == section.extent().last + 1 && !mayMarkTitle(isLone(row));
  if (held_.empty() && (followsOn || options_.header == 0)) return pass(number, row);
  held_.emplace_back(number, row);
  return held_.size() < 2 * kLookahead ? Result<>() : release(kLookahead);
}

/// A title is a lone row among fuller ones, unless the table itself has many such.
bool Grid::mayMarkTitle(bool isLone) const { return isLone != wasLone_ && loneRuns_ <= kMostLoneRuns; }

Result<> Grid::pass(int number, Row row) {
  Section& section = sections_.back();
  wasApart_ = number > section.extent().last + 1;
  const bool lone = isLone(row);
  loneRuns_ = section.extent().rows == 0 ? 0 : loneRuns_ + (lone && !wasLone_ ? 1 : 0);
  wasLone_ = lone;
  if (!wasLone_) length_ = row.size();
  return section.add(number, row);
}

/// Passes on the rows that are held, but for one that may start a table and has fewer than `least` rows from it on.
Result<> Grid::release(size_t least) {
  HeldRows rest = held_;
  for (; !rest.empty(); rest = rest.subspan(1)) {
    const Section::Extent& above = sections_.back().extent();
    const HeldRow& row = rest.front();
    // Where every line stands apart, that means nothing.
    const bool isApart = row.number > above.last + 1 && (!wasApart_ || above.rows < 3 || wasLone_);
    // A title or two are the start of their own section.
    const bool followsTitle = wasLone_ && above.rows <= static_cast<int>(kMostTitles);
    if (above.rows > 0 && !followsTitle && (isApart || mayMarkTitle(row.isLone()))) {
      if (rest.size() < least) break;
      if (startsTable(rest)) {
        if (sections_.size() == kMostSections) {
          return fail("tooLarge", "the file has more than ", kMostSections, " tables; save one of them alone");
        }
        sections_.emplace_back(options_, shape_);
      }
    }
    HG_TRY(pass(row.number, row.views()));
  }
  held_.erase(held_.begin(), held_.end() - sizeOf(rest));
  return {};
}

/// Whether the rows are any titles, a header, and rows that fit it.
bool Grid::startsTable(HeldRows rows) const {
  size_t titles = 0;
  while (titles < rows.size() && titles <= kMostTitles && rows[titles].isLone()) ++titles;
  if (titles > kMostTitles || titles + 1 >= rows.size()) return false;
  const HeldRow& names = rows[titles];
  if (names.filled() < 2 || std::ranges::any_of(names.cells, isValue)) return false;
  size_t end = titles + 2;
  while (end < rows.size() &&
         (rows[end].number == rows[end - 1].number + 1 || rows[titles + 1].number > names.number + 1))
    ++end;
  const HeldRows below = rows.subspan(titles + 1, end - titles - 1);

  const size_t length = names.cells.size();
  const bool isOtherWidth = length != length_ && below.front().cells.size() == length;
  // One row as wide as this is the header, and this gives its units.
  if (titles == 0 && length > 2 && length == length_ && sections_.back().extent().rows == 1 && !wasLone_) return false;
  const bool isApart = rows.front().number > sections_.back().extent().last + 1;
  const bool hasValues = std::ranges::any_of(below[std::min<size_t>(below.size() - 1, 3)].cells, isValue);
  const int named = hasValues ? namedValueColumns(names, below) : 0;
  if (named == 0) {
    const auto isAsLong = [&](const HeldRow& row) { return row.cells.size() == length; };
    return shape_ == RowShape::text && isOtherWidth && below.size() > 2 && std::ranges::all_of(below, isAsLong) &&
           (titles > 0 || isApart) && names.filled() == names.extent();
  }
  // One word among values may be a slip, and so may the same word all along the row.
  const bool isOneWord = std::ranges::count(names.cells, names.cells[names.extent() - 1]) >= named;
  if (isOtherWidth || !isOneWord) return true;
  return isApart && (titles > 0 || (named == 1 && sections_.back().extent().rows <= kShortSection));
}

/// The sections that are not titles or notes, and at least one.
std::vector<size_t> Grid::findTables() {
  std::vector<int> mostBelow(sections_.size() + 1);
  for (size_t i = sections_.size(); i-- > 0;) mostBelow[i] = std::max(mostBelow[i + 1], sections_[i].bodyRows());
  std::vector<size_t> tables;
  for (size_t i = 0; i < sections_.size(); ++i) {
    Section& section = sections_[i];
    const int rows = section.bodyRows();
    // Names beside values are settings above a table, unless that table is much the smaller.
    const bool mayBeSettings =
        tables.empty() && mostBelow[i + 1] > 0 && (section.table().columns.size() < 2 || rows < 3 * mostBelow[i + 1]);
    if (options_.header == section.extent().first || (rows > 0 && !(mayBeSettings && section.isLikeSettings())))
      tables.push_back(i);
  }
  if (tables.empty()) tables.push_back(sections_.size() - 1);
  return tables;
}

/// Gives the sections to read. By default they are the first table that has half the rows of the largest.
Result<std::vector<size_t>> Grid::choose(RowNotes& notes, std::vector<TableWarning>& warnings) {
  const std::vector<size_t> tables = findTables();
  for (size_t i = 0; i < sections_.size(); ++i) {
    if (std::ranges::binary_search(tables, i)) continue;
    const auto kind = i < tables.front() ? RowNotes::title : RowNotes::footer;
    for (int row = sections_[i].extent().first; row <= sections_[i].extent().last; ++row) notes.add(kind, row);
  }

  std::vector<Group> groups;
  std::vector<std::string> names;
  std::unordered_map<std::string, int> byHeader;
  for (const size_t i : tables) {
    Section& section = sections_[i];
    const std::vector<std::string> columns = section.table().names();
    const auto [entry, isNew] =
        byHeader.try_emplace(section.table().header > 0 ? join(columns, "\n") : cat(i), sizeOf(groups));
    if (isNew) groups.emplace_back();
    Group& group = groups[entry->second];
    group.sections.push_back(i);
    group.rows += section.bodyRows();
    if (isNew && tables.size() > 1) {
      const data::Finder find = data::nameFinder(columns);
      for (const std::string& name : options_.neededNames) group.matches += find(name) ? 1 : 0;
    }
    const auto [rows, first, last] = section.extent();
    names.push_back(section.title().empty() ? cat("rows ", first, " to ", last) : section.title());
  }

  const int matches = std::ranges::max(groups, {}, &Group::matches).matches;
  std::erase_if(groups, [&](const Group& group) { return !options_.header && group.matches < matches; });
  const int most = options_.header ? 0 : std::ranges::max(groups, {}, &Group::rows).rows;
  std::vector<size_t> chosen =
      std::ranges::find_if(groups, [&](const Group& group) { return 2 * group.rows >= most; })->sections;
  const bool isAsked = options_.hasSheet() && tables.size() > 1;
  if (isAsked) chosen = {tables[HG_TRY(options_.chooseSheet(names, "the file"))]};
  if (chosen.size() == tables.size()) return chosen;

  std::vector<std::string> others;
  int otherHeader = 0;
  for (size_t i = 0; i < tables.size(); ++i) {
    if (tables[i] == chosen.front()) choice_.name = names[i];
    if (std::ranges::binary_search(chosen, tables[i])) continue;
    others.push_back(names[i]);
    if (otherHeader == 0) otherHeader = sections_[tables[i]].table().header;
  }
  choice_.names = std::move(names);
  if (isAsked) return chosen;
  std::string cure = options_.isSheetSpent ? "" : "the option sheet to its name or number, or ";
  cure += cat("the option header to its header's row", otherHeader > 0 ? cat(", such as ", otherHeader) : "");
  warnings.push_back(warning("otherTables", cat("read the section ", quote(choice_.name), " and not ",
                                                data::listNames(others), "; to read another, set ", cure)));
  return chosen;
}

/// A file with no header that lacks the target, or any other column that a model does not need, has the rest in order.
void Grid::numberAsExpected(RawTable& table) const {
  if (table.header > 0 || shape_ == RowShape::records || options_.neededNames.size() != table.columns.size()) return;
  std::vector<bool> isNeeded(kMaxColumns + 1);
  for (const std::string& name : options_.neededNames) {
    const int number = numberInName(name).value_or(0);
    if (number < 1 || number > kMaxColumns || isNeeded[number]) return;
    isNeeded[number] = true;
  }
  auto column = table.columns.begin();
  for (int number = 1; number <= kMaxColumns; ++number) {
    if (isNeeded[number]) (column++)->name = cat("column", number);
  }
}

Result<RawTable> Grid::finish(char decimal) {
  HG_TRY(release(0));
  if (shape_ != RowShape::records && options_.header > rows_) {
    return fail("invalidOption", "the option header names row ", *options_.header, ", which is empty");
  }
  for (Section& section : sections_) HG_TRY(section.close());
  std::vector<TableWarning> warnings;
  const std::vector<size_t> chosen = HG_TRY(choose(notes_, warnings));
  RawTable table;
  for (const size_t i : chosen) {
    Section& section = sections_[i];
    // What a sheet says of a column holds for all of it, and so for no one of several tables.
    for (size_t column = 0; column < declared_.size() && choice_.names.empty(); ++column)
      section.declare(column, declared_[column]);
    HG_TRY(section.finish(decimal));
    notes_.add(section.notes());
    if (i == chosen.front()) {
      table = std::move(section.table());
    } else if (table.hasColumnsOf(section.table())) {
      notes_.add(RowNotes::repeat, section.table().header);
      HG_TRY(table.append(section.table()));
    } else {
      return fail("invalidFile", "the rows below row ", section.table().header,
                  " have other columns than those above; name each column");
    }
  }
  const bool mayBeEmpty = options_.everyRow && (table.header > 0 || shape_ == RowShape::records);
  if (mayBeEmpty && table.columns.empty()) {
    for (const std::string& name : options_.neededNames) {
      Cells& cells = table.columns.emplace_back(name).cells;
      for (size_t row = 0; row < table.rowNumbers.size(); ++row) cells.add("");
    }
  } else if (!mayBeEmpty && (table.rowNumbers.empty() || table.columns.empty())) {
    if (table.header == 0) return fail("invalidFile", "the table is empty");
    return fail("invalidFile", "the table has no rows below its header in row ", table.header,
                "; if that row is data, set the option header to false");
  }
  numberAsExpected(table);
  notes_.report(table.warnings);
  for (TableWarning& each : warnings) table.warnings.push_back(std::move(each));
  return table;
}

}  // namespace hg::sheet
