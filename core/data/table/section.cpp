#include "data/table/section.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>
#include <utility>

#include "base/shape.h"
#include "base/suggest.h"
#include "data/pipeline/names.h"
#include "data/table/cells.h"
#include "data/table/footer.h"
#include "data/table/header.h"
#include "data/table/numbers.h"
#include "data/table/totals.h"

namespace hg::sheet {
namespace {

constexpr size_t kSampleRows = 200;
constexpr size_t kListedRows = 8;
constexpr int kMostSettings = 100;
constexpr int kMostComments = 2000;

struct Wording {
  std::string_view code;
  std::string_view what;
};

constexpr std::array<Wording, RowNotes::kKinds> kWordings = {{
    {"titleRows", "skipped as titles above the table; the option header says which row names the columns"},
    {"unitsRow", "skipped as the units or descriptions of the columns; the option header keeps all rows below it"},
    {"emptyRows", "empty, and skipped"},
    {"repeatedHeader", "the header again, and not read"},
    {"shortRows", "fewer cells than the header; the rest are read as missing"},
    {"longRows", "more cells than the header, and not read"},
    {"footerRows", "skipped as totals of other rows; the option keepFooter keeps them"},
    {"totalRows", "totals of other rows, which are kept in their places"},
    {"footerRows", "skipped as totals or notes below the table; the option keepFooter keeps them"},
}};

/// R leaves the column of row names out of the header. They are distinct, and are words or whole numbers.
bool hasRowNames(size_t names, HeldRows body, bool hasCommas) {
  std::unordered_set<std::string_view> seen;
  const auto hasName = [&](const HeldRow& row) {
    const bool isName = !isValue(row[0]) || std::ranges::all_of(row[0], isDigit);
    return row.cells.size() == names + 1 && row.extent() > 1 && isName && seen.insert(row[0]).second;
  };
  if (body.size() < 2 || body[0][names].empty()) return false;
  const bool isNumbered = body[0][0] == "1" && body[1][0] == "2";
  return (isNumbered || (!hasCommas && body.size() > 4)) && std::ranges::all_of(body, hasName);
}

/// NumPy and gnuplot write the header as a comment, whose mark is a cell of its own between spaces.
bool hasCommentMark(std::span<const std::string> names, HeldRows body) {
  const auto isShorter = [&](const HeldRow& row) { return row.cells.size() < names.size(); };
  return !names.empty() && (names[0] == "#" || names[0] == "%") && !body.empty() &&
         std::ranges::all_of(body, isShorter);
}

}  // namespace

void LayoutOptions::declare(Fields& f) {
  f.add("header", header);
  f.add("sheetName", sheetName);
  f.add("sheetNumber", sheetNumber);
  f.add("skipLongRows", skipLongRows).byDefault(false);
  f.add("keepFooter", keepFooter).byDefault(false);
  f.add("everyRow", everyRow).byDefault(false);
  f.add("neededNames", neededNames).byDefault(Json::array());
}

Result<int> LayoutOptions::chooseSheet(std::span<const std::string> names, std::string_view holder) const {
  if (const auto named = sheetName ? data::labelFinder(names)(*sheetName) : std::nullopt) return *named;
  const double number = sheetName ? parsePlain(*sheetName).value_or(0) : sheetNumber.value_or(0);
  if (number >= 1 && number <= sizeOf(names)) return static_cast<int>(number) - 1;
  return fail("invalidOption", "the option sheet is ", sheetName ? quote(*sheetName) : cat(number), ", but ", holder,
              " has ", data::listNames(names));
}

void RowNotes::add(Kind kind, int row) {
  ++counts_[kind];
  std::vector<int>& rows = rows_[kind];
  rows.insert(std::ranges::upper_bound(rows, row), row);
  if (rows.size() > kListedRows) rows.pop_back();
}

void RowNotes::add(const RowNotes& other) {
  for (uint8_t kind = 0; kind < kKinds; ++kind) {
    for (const int row : other.rows_[kind]) add(static_cast<Kind>(kind), row);
    counts_[kind] += other.counts_[kind] - sizeOf(other.rows_[kind]);
  }
}

void RowNotes::report(std::vector<TableWarning>& warnings) const {
  for (size_t kind = 0; kind < kKinds; ++kind) {
    if (counts_[kind] == 0) continue;
    std::string list;
    for (const int row : rows_[kind]) list += cat(list.empty() ? "" : ", ", row);
    if (const int more = counts_[kind] - sizeOf(rows_[kind]); more > 0) list += cat(" and ", more, " more");
    const std::string message = cat(counts_[kind] == 1 ? "row " : "rows ", list, ": ", kWordings[kind].what);
    warnings.push_back(warning(kWordings[kind].code, message, rows_[kind].front()));
  }
}

Section::Section(const LayoutOptions& options, RowShape shape)
    : options_(&options), shape_(shape), hasStarted_(shape == RowShape::records) {}

Result<> Section::add(int number, Row row) {
  if (extent_.rows++ == 0) extent_.first = number;
  extent_.last = number;
  if (hasStarted_) return addBodyRow(number, row);
  sample_.emplace_back(number, row);
  // A wide table shows its shape in fewer rows.
  return sample_.size() < (row.size() < 500 ? kSampleRows : kSampleRows / 10) ? Result<>() : start();
}

void Section::addEmpty(int number, size_t length) {
  if (!options_->everyRow || sizeOf(gaps_) > kMaxRows) return notes_.add(RowNotes::empty, number);
  gaps_.push_back({number, static_cast<int>(length)});
}

Result<> Section::start() {
  hasStarted_ = true;
  const std::vector<HeldRow> sample = std::exchange(sample_, {});
  if (sample.empty()) return {};
  const bool isGiven = options_->header == sample.front().number;
  const Header header = isGiven                 ? headerAt(sample, 0)
                        : options_->header == 0 ? Header()
                                                : findHeader(sample, options_->neededNames);
  for (size_t i = 0; i < header.first; ++i) notes_.add(RowNotes::title, sample[i].number);
  for (size_t i = header.units; i < header.body; ++i) notes_.add(RowNotes::units, sample[i].number);
  if (header.first > 0 && sample[header.first - 1].isLone()) title_ = withoutMark(sample[header.first - 1][0]);

  const int number = sample[header.first].number;
  const auto body = std::span(sample).subspan(header.body);
  table_.header = header.exists() ? number : 0;
  if (!header.exists() && !options_->header) {
    const char* cure = "; if it names the columns, set the option header to ";
    table_.warnings.push_back(warning(
        "noHeader", cat("row ", number, " looks like data, so the columns are numbered", cure, number), number));
  }
  std::span<const std::string> names = header.names;
  if (header.exists() && shape_ == RowShape::text) {
    if (hasRowNames(names.size(), body, options_->hasCommas)) HG_TRY(addColumn(""));
    if (!options_->hasCommas && hasCommentMark(names, body)) names = names.subspan(1);
  }
  for (const std::string& name : names) {
    HG_TRY(addColumn(withoutMark(name)));
    if (!name.empty()) headerLength_ = table_.columns.size();
  }
  if (!header.exists()) {
    headerLength_ = body.front().extent();
    while (table_.columns.size() < body.front().cells.size()) HG_TRY(addColumn(""));
  }
  for (size_t i = 0; i < header.declared.size(); ++i) declare(i, header.declared[i]);

  // Orange's row of roles may be empty.
  const int lastAbove = header.body == 0 ? 0 : header.declared.empty() ? sample[header.body - 1].number : number + 2;
  for (; nextGap_ < gaps_.size() && gaps_[nextGap_].number <= lastAbove; ++nextGap_) {
    notes_.add(RowNotes::empty, gaps_[nextGap_].number);
  }
  for (const HeldRow& row : body) HG_TRY(addBodyRow(row.number, row.views()));
  return {};
}

Result<> Section::addColumn(std::string_view name) {
  HG_TRY(checkSize(sizeOf(table_.rowNumbers), sizeOf(table_.columns) + 1));
  RawColumn& column = table_.columns.emplace_back(singleSpaced(trim(name)));
  for (size_t row = 0; row < table_.rowNumbers.size(); ++row) column.cells.add("");
  return {};
}

void Section::declare(size_t column, Declared declared) {
  if (column < table_.columns.size() && declared != Declared::none) table_.columns[column].declared = declared;
}

bool Section::repeatsHeader(Row row) const {
  if (table_.header == 0 || headerLength_ < 2 || row.size() < headerLength_) return false;
  for (size_t i = 0; i < headerLength_; ++i) {
    if (row[i] != table_.columns[i].name) return false;
  }
  // The first row of data may equal a header of numbers.
  return !isValue(row[headerLength_ - 1]);
}

Result<> Section::addBodyRow(int number, Row row) {
  for (; nextGap_ < gaps_.size() && gaps_[nextGap_].number < number; ++nextGap_) {
    const Length gap = gaps_[nextGap_];
    // A blank line has one cell, so it is no row of a wider table.
    if (shape_ == RowShape::text && gap.cells == 1 && table_.columns.size() > 1) {
      notes_.add(RowNotes::empty, gap.number);
    } else {
      HG_TRY(keep(gap.number, {}));
    }
  }
  while (row.size() > table_.columns.size() && row.back().empty()) row = row.first(row.size() - 1);
  const bool isLong = shape_ == RowShape::text && row.size() > table_.columns.size();
  if (repeatsHeader(row) || (isLong && options_->skipLongRows)) {
    notes_.add(isLong ? RowNotes::tooLong : RowNotes::repeat, number);
    return options_->everyRow ? keep(number, {}) : Result<>();
  }
  if (isLong || (shape_ == RowShape::text && row.size() < headerLength_)) misfits_.push_back({number, sizeOf(row)});
  if (isLong && !firstLongRow_) {
    const auto fault = fail("invalidFile", "row ", number, " has ", row.size(), " cells, but the table has ",
                            table_.columns.size(), " columns; the last is ", quote(row.back()),
                            ". Quote any cell that holds the separator, or set the option separator or the option "
                            "header, or set the option longRows to \"skip\"");
    firstLongRow_.emplace(number, fault.error());
  }
  while (!isLong && row.size() > table_.columns.size()) HG_TRY(addColumn(""));
  return keep(number, row);
}

Result<> Section::keep(int number, Row row) {
  HG_TRY(checkSize(sizeOf(table_.rowNumbers) + 1, sizeOf(table_.columns)));
  const std::string_view* cell = row.data();
  const std::string_view* const end = cell + row.size();
  for (RawColumn& column : table_.columns) column.cells.add(cell == end ? std::string_view() : *cell++);
  table_.rowNumbers.push_back(number);
  return {};
}

/// Rows of the body, each with as many cells as it was written with.
std::vector<HeldRow> Section::rowsAt(int first, int count) const {
  std::vector<HeldRow> rows;
  count = std::min(count, sizeOf(table_.rowNumbers) - first);
  for (const int number : std::span(table_.rowNumbers).subspan(first, count)) rows.emplace_back(number, Row());
  for (const RawColumn& column : table_.columns) {
    auto row = rows.begin();
    for (const std::string_view cell : column.cells.slice(first, count)) (row++)->cells.emplace_back(cell);
  }
  for (HeldRow& row : rows) {
    const auto misfit = std::ranges::lower_bound(misfits_, row.number, {}, &Length::number);
    // Cells past the last column were not kept.
    if (misfit != misfits_.end() && misfit->number == row.number) row.cells.resize(misfit->cells, "?");
  }
  return rows;
}

Result<> Section::close() {
  if (!hasStarted_) HG_TRY(start());
  for (const Length& gap : std::span(gaps_).subspan(nextGap_)) notes_.add(RowNotes::empty, gap.number);
  bodyRows_ = sizeOf(table_.rowNumbers);
  if (shape_ == RowShape::records || options_->keepFooter || bodyRows_ == 0) return {};
  const std::vector<HeldRow> head = rowsAt(0, 10);
  const std::vector<HeldRow> tail = rowsAt(std::max(0, bodyRows_ - kLongestFooter), kLongestFooter);
  const auto width = std::ranges::count_if(
      table_.columns, [](const RawColumn& column) { return !column.name.empty() || !column.cells.isBlank(); });
  const int widest = shape_ == RowShape::text && width > 1 ? sizeOf(table_.columns) : static_cast<int>(width);
  bodyRows_ -= countNotes({head, tail, widest, shape_ == RowShape::text, options_->everyRow});
  return {};
}

bool Section::isLikeSettings() const {
  if (bodyRows_ > (table_.columns.size() > 1 ? kMostSettings : kMostComments)) return false;
  const std::vector<HeldRow> rows = rowsAt(0, bodyRows_);
  const bool isNarrow = std::ranges::all_of(rows, [](const HeldRow& row) { return row.filled() <= 2; });
  return (isNarrow || table_.header == 0) &&
         std::ranges::none_of(rows, [](const HeldRow& row) { return isValue(row[0]); });
}

/// Adds the totals to the rows to drop. Where each row keeps its place, they lose only a label among values.
void Section::leaveOutTotals(char decimal, std::vector<int>& dropped) {
  const std::vector<int> totals = findTotals(table_, bodyRows_, decimal);
  for (const int row : totals)
    notes_.add(options_->everyRow ? RowNotes::keptTotal : RowNotes::total, table_.rowNumbers[row]);
  if (!options_->everyRow || totals.empty()) {
    dropped = totals;
    return;
  }
  const std::vector<HeldRow> head = rowsAt(0, 10);
  for (size_t i = 0; i < table_.columns.size(); ++i) {
    if (!holdsValues(head, i)) continue;
    Cells& cells = table_.columns[i].cells;
    const std::vector<std::string_view> all = cells.slice(0, bodyRows_);
    std::vector<int> labelled = totals;
    std::erase_if(labelled, [&](int row) { return !isWord(all[row]); });
    cells.clear(labelled);
  }
}

/// Drops the margins, and gives each column a name of its own.
void Section::settleNames() {
  // With no header, a later file's empty column may be one that the model knows.
  const bool keepsBlanks = table_.header == 0 && shape_ == RowShape::text && !options_->neededNames.empty();
  std::erase_if(table_.columns, [&](const RawColumn& column) {
    const bool isExpected =
        keepsBlanks && std::ranges::contains(options_->neededNames, cat("column", &column - table_.columns.data() + 1));
    return column.name.empty() && column.cells.isBlank() && !isExpected;
  });
  std::unordered_set<std::string> taken;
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

Result<> Section::finish(char decimal) {
  const int last = bodyRows_ > 0 ? table_.rowNumbers[bodyRows_ - 1] : 0;
  if (firstLongRow_ && firstLongRow_->first <= last) return std::unexpected(firstLongRow_->second);
  for (const Length& misfit : misfits_) {
    if (misfit.number <= last) notes_.add(RowNotes::tooShort, misfit.number);
  }
  std::vector<int> dropped;
  if (!options_->keepFooter) leaveOutTotals(decimal, dropped);
  for (int row = bodyRows_; row < sizeOf(table_.rowNumbers); ++row) {
    notes_.add(RowNotes::footer, table_.rowNumbers[row]);
    dropped.push_back(row);
  }
  table_.eraseRows(dropped);
  settleNames();
  return {};
}

}  // namespace hg::sheet
