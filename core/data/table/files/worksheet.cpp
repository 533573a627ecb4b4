#include "data/table/files/worksheet.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/shape.h"
#include "data/table/cells.h"
#include "data/table/numbers.h"

namespace hg::sheet {
namespace {

constexpr int kLastRow = 1 << 20;
constexpr int kColumns = 1 << 14;

struct Reference {
  int row = 0;
  /// From 0.
  int column = -1;
};

/// Such as AB12. What is too large for a sheet stays so.
Reference referenceOf(std::string_view text) {
  int row = 0;
  int column = 0;
  for (const char c : text) {
    if (isLetter(c)) column = std::min((26 * column) + (c & 31), kColumns + 1);
    if (isDigit(c)) row = std::min((10 * row) + (c - '0'), kLastRow + 1);
  }
  return {row, column - 1};
}

}  // namespace

Result<> Worksheet::add(const XmlEvent& event, Grid& grid) {
  text_.add(event);
  if (event.opens("c")) {
    const std::string_view reference = event.attribute("r");
    column_ = reference.empty() ? column_ + 1 : referenceOf(reference).column;
    type_ = event.attribute("t");
    style_ = event.integer("s");
    isFormula_ = false;
  } else if (event.closes("c")) {
    return endCell();
  } else if (event.opens("f")) {
    isFormula_ = true;
  } else if (event.opens("row")) {
    row_ = event.integer("r", std::min(row_, kLastRow) + 1);
    column_ = -1;
  } else if (event.closes("row")) {
    return endRow(grid);
  } else if (event.opens("mergeCell")) {
    const std::string_view range = event.attribute("ref");
    const Reference first = referenceOf(range.substr(0, range.find(':')));
    const Reference last = referenceOf(range.substr(range.find(':') + 1));
    if (first.column >= 0 && last.column >= first.column && last.column < kColumns) {
      seenMerges_.push_back({first.row, last.row, first.column, last.column});
    }
  }
  return {};
}

std::string Worksheet::numberOf(const std::string& text) {
  const auto number = parsePlain(text);
  if (!number) return text;
  const bool isStyled = style_ >= 0 && style_ < sizeOf(shared_->formats);
  const NumberFormat format = isStyled ? shared_->formats[style_] : NumberFormat::plain;
  if (sizeOf(formatCounts_) <= column_) formatCounts_.resize(column_ + 1);
  ++formatCounts_[column_][static_cast<size_t>(format)];
  if (format == NumberFormat::date) {
    if (auto date = dateOfSerial(*number, shared_->from1904)) return *std::move(date);
  }
  // Excel writes 17 digits, as in 1.1000000000000001.
  return kStoredNumber + (text.size() > 15 || text.ends_with(".0") ? shortestDecimal(*number) : text);
}

Result<> Worksheet::endCell() {
  if (row_ < 1 || row_ > kLastRow || column_ < 0 || column_ >= kColumns) {
    return fail("invalidFile", "the workbook is damaged: row ", row_, " has a cell outside the sheet");
  }
  std::string text = text_.take();
  if (isFormula_) {
    ++formulas_;
    zeroResults_ += text == "0" ? 1 : 0;
    if (known_.hasPlaceholders) text.clear();
    if (text.empty() && type_ != "str" && firstUncomputed_ == 0) firstUncomputed_ = row_;
  }
  if (text.empty()) return {};
  if (type_ == "s") {
    const double index = parsePlain(text).value_or(-1);
    if (index < 0 || index >= sizeOf(shared_->strings))
      return fail("invalidFile", "the workbook is damaged: it has no string ", text);
    text = shared_->strings[static_cast<size_t>(index)];
  } else if (type_ == "b") {
    text = isAmong(text, "1|true") ? "TRUE" : "FALSE";
  } else if (type_ == "e") {
    text = "#N/A";
  } else if (type_.empty() || type_ == "n") {
    text = numberOf(text);
  }
  if (sizeOf(cells_) <= column_) cells_.resize(column_ + 1);
  cells_[column_] = std::move(text);
  return {};
}

Result<> Worksheet::endRow(Grid& grid) {
  // A row with no cells of its own is one only where a merge fills it, or another row follows.
  if (cells_.empty() &&
      std::ranges::none_of(openMerges_, [&](const MergedCells& merge) { return merge.bottom >= row_; }))
    return {};
  isEmpty_ &= std::ranges::all_of(cells_, &std::string::empty);
  while (grid.rows() < std::min(row_, kLastRow) - 1) HG_TRY(sendRow({}, grid));
  return sendRow(std::exchange(cells_, {}), grid);
}

/// Gives each merged cell its value. A title or a note that spans the row stays one cell.
Result<> Worksheet::sendRow(std::vector<std::string> cells, Grid& grid) {
  const int row = grid.rows() + 1;
  const auto own = std::ranges::count_if(cells, [](const std::string& cell) { return !cell.empty(); });
  std::erase_if(openMerges_, [&](const MergedCells& merge) { return merge.bottom < row; });
  for (; nextMerge_ < known_.merges.size() && known_.merges[nextMerge_].top <= row; ++nextMerge_) {
    MergedCells merge = known_.merges[nextMerge_];
    const bool isTitle = own == 1 && openMerges_.empty() && (merge.right > merge.left || merge.bottom == merge.top);
    if (merge.left >= sizeOf(cells) || cells[merge.left].empty() || isTitle) continue;
    // Merges do not overlap, so there are no more of them than columns.
    if (sizeOf(openMerges_) == kColumns)
      return fail("invalidFile", "the workbook is damaged: merged cells overlap in row ", row);
    merge.value = cells[merge.left];
    openMerges_.push_back(std::move(merge));
  }
  std::vector<std::string_view> views(cells.begin(), cells.end());
  for (const MergedCells& merge : openMerges_) {
    if (sizeOf(views) <= merge.right) views.resize(merge.right + 1);
    std::fill(views.begin() + merge.left, views.begin() + merge.right + 1, merge.value);
  }
  return grid.add(views);
}

Hindsight Worksheet::hindsight() {
  std::multimap<int, int> order;
  for (int i = 0; i < sizeOf(seenMerges_); ++i) order.emplace(seenMerges_[i].top, i);
  Hindsight found{.hasPlaceholders = shared_->asksToCompute && formulas_ > 0 && zeroResults_ == formulas_};
  for (const auto& [top, i] : order) found.merges.push_back(seenMerges_[i]);
  return found;
}

void Worksheet::finish(Grid& grid, std::vector<TableWarning>& warnings) const {
  for (size_t column = 0; column < formatCounts_.size(); ++column) {
    const auto [plain, dates, percents, durations] = formatCounts_[column];
    if (percents > plain + dates + durations) grid.declare(column, Declared::percent);
    if (durations > plain + dates + percents) grid.declare(column, Declared::duration);
  }
  if (firstUncomputed_ == 0) return;
  const char* what =
      ": a formula has no saved result, so its cell is read as missing; open the workbook and save it again";
  warnings.push_back(warning("uncomputedFormula", cat("row ", firstUncomputed_, what), firstUncomputed_));
}

}  // namespace hg::sheet
