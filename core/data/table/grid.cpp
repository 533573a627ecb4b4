#include "data/table/grid.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/shape.h"
#include "base/suggest.h"
#include "data/table/cells.h"

namespace hg::sheet {
namespace {

using Shape = GridOptions::Shape;

constexpr size_t kSampleRows = 200;
constexpr size_t kLongestFooter = 10;
constexpr size_t kListedRows = 5;

[[gnu::always_inline]] inline bool isVisibleAscii(char c) { return c > ' ' && c < 0x7f; }

HeldRow hold(int number, std::span<const std::string_view> row) { return {number, {row.begin(), row.end()}}; }

/// R leaves the column of row numbers out of the header.
bool hasRowNames(const HeldRow& header, std::span<const HeldRow> body) {
  const auto isLonger = [&](const HeldRow& row) { return extentOf(row) == sizeOf(header.cells) + 1; };
  return body.size() > 1 && body[0].cells[0] == "1" && body[1].cells[0] == "2" && std::ranges::all_of(body, isLonger);
}

}  // namespace

void Grid::RowCount::add(int row) {
  ++count;
  if (firsts.size() < kListedRows) firsts.push_back(row);
}

Grid::Grid(GridOptions options) : options_(std::move(options)), hasStarted_(options_.shape == Shape::records) {}

Result<int> Grid::addText(std::string_view text, char separator, char rowEnd, bool hasQuotes) {
  if (bytes_ > kMaxTextBytes)
    return fail("tooLarge", "the cells hold more than 1 GiB of text; use a part of the table");
  std::vector<std::string_view> cells(kMaxColumns);
  std::string_view* const first = cells.data();
  std::string_view* next = first;
  const int before = lastNumber_;
  const char* rowStart = text.data();
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    const char* cell = at;
    const char* stop = nullptr;
    if (hasQuotes && *at == '"') {
      for (cell = ++at; at != end && *at != '"' && *at != rowEnd;) ++at;
      if (end - at < 2 || *at != '"' || (at[1] != separator && at[1] != rowEnd)) break;
      stop = at++;
    } else {
      while (at != end && *at != separator && *at != rowEnd) ++at;
      if (at == end) break;
      stop = at;
    }
    if (next - first == kMaxColumns) HG_TRY(checkSize(0, kMaxColumns + 1));
    *next = std::string_view(cell, stop - cell);
    if (stop != cell && !(isVisibleAscii(*cell) && isVisibleAscii(stop[-1]))) *next = trim(*next);
    ++next;
    if (*at++ != rowEnd) continue;
    HG_TRY(addRow(++lastNumber_, {first, next}));
    next = first;
    rowStart = at;
  }
  bytes_ += rowStart - text.data();
  return lastNumber_ - before;
}

Result<> Grid::addRow(int number, Row row) {
  if (options_.shape == Shape::records) return keep(number, row);
  if (std::ranges::all_of(row, &std::string_view::empty)) {
    empty_.add(number);
    return {};
  }
  if (hasStarted_) return addBodyRow(number, row);
  if (number < options_.header) {
    titles_.add(number);
    return {};
  }
  held_.push_back(hold(number, row));
  // A wide table shows its shape in fewer rows.
  return held_.size() < (row.size() < 500 ? kSampleRows : kSampleRows / 10) ? Result<>() : start();
}

Result<> Grid::replay(const HeldRow& row, Result<> (Grid::*add)(int, Row)) {
  const std::vector<std::string_view> cells(row.cells.begin(), row.cells.end());
  return (this->*add)(row.number, cells);
}

Result<> Grid::start() {
  hasStarted_ = true;
  const std::vector<HeldRow> sample = std::exchange(held_, {});
  if (options_.header > 0 && (sample.empty() || sample.front().number != options_.header)) {
    return fail("invalidOption", "the option header names row ", options_.header, ", which is empty");
  }
  if (sample.empty()) return {};
  const bool isGuess = options_.header == GridOptions::kFindHeader;
  const auto [first, isHeader] =
      isGuess ? findStart(sample, options_.expectedNames) : TableStart{0, options_.header > 0};
  for (size_t i = 0; i < first; ++i) titles_.add(sample[i].number);
  auto body = std::span(sample).subspan(first + (isHeader ? 1 : 0));
  if (isGuess && isHeader && startsWithUnits(body)) {
    units_.add(body.front().number);
    body = body.subspan(1);
  }
  table_.header = isHeader ? sample[first].number : 0;
  if (isGuess && !isHeader) {
    const int number = sample[first].number;
    const char* cure = "; if it names the columns, set the option header to ";
    table_.warnings.push_back(warning(
        "noHeader", cat("row ", number, " looks like data, so the columns are numbered", cure, number), number));
  }
  HG_TRY(nameColumns(sample[first], body));
  for (const HeldRow& row : body) HG_TRY(replay(row, &Grid::addBodyRow));
  return {};
}

Result<> Grid::nameColumns(const HeldRow& first, std::span<const HeldRow> body) {
  const bool isHeader = table_.header > 0;
  if (isHeader && options_.shape == Shape::text && hasRowNames(first, body)) HG_TRY(addColumn(""));
  headerLength_ = table_.columns.size() + extentOf(first);
  for (const std::string& cell : first.cells) HG_TRY(addColumn(isHeader ? withoutMark(cell) : ""));
  return {};
}

Result<> Grid::addColumn(std::string_view name) {
  HG_TRY(checkSize(sizeOf(table_.rowNumbers), sizeOf(table_.columns) + 1));
  RawColumn& column = table_.columns.emplace_back(singleSpaced(trim(name)));
  for (size_t row = 0; row < table_.rowNumbers.size(); ++row) column.cells.add("");
  return {};
}

bool Grid::repeatsHeader(Row row) const {
  if (table_.header == 0 || headerLength_ < 2 || row.size() < headerLength_) return false;
  for (size_t i = 0; i < headerLength_; ++i) {
    if (row[i] != table_.columns[i].name) return false;
  }
  // The first row of data may equal a header of numbers.
  return !isValue(row[headerLength_ - 1]);
}

/// A row of totals, or a note in the first cell alone.
bool Grid::looksLikeFooter(Row row) const {
  if (options_.keepFooter || headerLength_ < 2 || table_.rowNumbers.empty()) return false;
  size_t at = 0;
  while (row[at].empty()) ++at;
  const std::string_view word = row[at].ends_with(':') ? row[at].substr(0, row[at].size() - 1) : row[at];
  if (word.size() >= 3 && isLetter(word[0]) && isAmong(word, "total|totals|grand total|sum|summe|gesamt")) return true;
  const bool isAlone = std::ranges::all_of(row.subspan(at + 1), &std::string_view::empty);
  const bool isCut = options_.shape == Shape::text && row.size() == 1;
  return isAlone && (isCut || (headerLength_ > 2 && word.contains(' '))) && !isValue(word);
}

Result<> Grid::addBodyRow(int number, Row row) {
  if (repeatsHeader(row)) {
    repeats_.add(number);
    return {};
  }
  if (held_.size() < kLongestFooter && looksLikeFooter(row)) {
    held_.push_back(hold(number, row));
    return {};
  }
  if (!held_.empty()) {
    for (const HeldRow& earlier : std::exchange(held_, {})) HG_TRY(replay(earlier, &Grid::keep));
  }
  return keep(number, row);
}

Result<> Grid::keep(int number, Row row) {
  while (row.size() > table_.columns.size() && row.back().empty()) row = row.first(row.size() - 1);
  if (options_.shape == Shape::text && row.size() > table_.columns.size()) {
    long_.add(number);
    if (options_.skipLongRows) return {};
    return fail("invalidFile", "row ", number, " has ", row.size(), " cells, but the table has ", table_.columns.size(),
                " columns; the last is ", quote(row.back()),
                ". Quote any cell that holds the separator, or set the option ",
                "separator or the option header, or set the option longRows to \"skip\"");
  }
  while (row.size() > table_.columns.size()) HG_TRY(addColumn(""));
  if (options_.shape == Shape::text && row.size() < headerLength_) short_.add(number);
  HG_TRY(checkSize(sizeOf(table_.rowNumbers) + 1, sizeOf(table_.columns)));
  const std::string_view* cell = row.data();
  const std::string_view* const end = cell + row.size();
  for (RawColumn& column : table_.columns) column.cells.add(cell == end ? std::string_view() : *cell++);
  table_.rowNumbers.push_back(number);
  return {};
}

Result<> Grid::checkSize(int64_t rows, int64_t columns) const {
  if (columns > kMaxColumns) {
    return fail("tooLarge", "the table has more than ", kMaxColumns, " columns, at row ", std::max(lastNumber_, 1),
                "; use fewer");
  }
  if (rows > kMaxRows) return fail("tooLarge", "the table has more than ", kMaxRows, " rows; use a sample of them");
  if (rows * columns > kMaxCells) {
    return fail("tooLarge", "the table has more than ", kMaxCells, " cells; use fewer rows or columns");
  }
  return {};
}

void Grid::report(const RowCount& tally, std::string_view code, std::string_view what) {
  if (tally.count == 0) return;
  std::vector<std::string> numbers;
  numbers.reserve(tally.firsts.size());
  for (const int number : tally.firsts) numbers.push_back(cat(number));
  const int more = tally.count - sizeOf(numbers);
  const std::string rows = cat(tally.count == 1 ? "row " : "rows ", join(numbers, ", "));
  const std::string rest = more > 0 ? cat(" and ", more, " more") : "";
  table_.warnings.push_back(warning(code, cat(rows, rest, ": ", what), tally.firsts.front()));
}

/// Drops the margins, and gives each column a name of its own.
void Grid::settleNames() {
  std::erase_if(table_.columns, [](const RawColumn& column) { return column.name.empty() && column.cells.isBlank(); });
  std::set<std::string> taken;
  int position = 0;
  for (RawColumn& column : table_.columns) {
    ++position;
    if (column.name.empty()) {
      column.isUnnamed = table_.header > 0;
      column.name = cat("column", position);
    }
    const std::string given = column.name;
    while (!taken.insert(column.name).second) column.name = cat(column.name, " (", position, ")");
    if (column.name == given) continue;
    const std::string message =
        cat("column ", position, " repeats the name ", quote(given), ", so it is ", quote(column.name));
    table_.warnings.push_back(warning("repeatedName", message, table_.header, column.name));
  }
}

Result<RawTable> Grid::finish() {
  if (!hasStarted_) HG_TRY(start());
  for (const HeldRow& row : held_) footer_.add(row.number);
  settleNames();
  if (table_.rowNumbers.empty() || table_.columns.empty()) {
    if (table_.header == 0) return fail("invalidFile", "the table is empty");
    return fail("invalidFile", "the table has no rows below its header in row ", table_.header,
                "; if that row is data, set the option header to false");
  }
  report(titles_, "titleRows", "skipped as titles above the table; the option header says which row names the columns");
  report(units_, "unitsRow", "skipped as the units of the columns; the option header keeps all rows below it");
  report(empty_, "emptyRows", "empty, and skipped");
  report(repeats_, "repeatedHeader", "the header again, and skipped");
  report(short_, "shortRows", "fewer cells than the header; the rest are read as missing");
  report(long_, "longRows", "more cells than the header, and skipped");
  report(footer_, "footerRows", "skipped as totals or notes below the table; the option keepFooter keeps them");
  return std::move(table_);
}

}  // namespace hg::sheet
