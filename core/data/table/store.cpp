#include "data/table/store.h"

#include <algorithm>
#include <utility>

#include "base/shape.h"
#include "data/pipeline/names.h"

namespace hg::sheet {
namespace {

/// Where each of a table's columns stands in another, or nothing if the two differ.
std::optional<std::vector<int>> positionsIn(const RawTable& other, const RawTable& table) {
  if (other.columns.size() != table.columns.size()) return std::nullopt;
  const data::Finder find = data::nameFinder(other.names());
  std::vector<int> positions;
  std::vector<bool> isTaken(other.columns.size());
  for (const RawColumn& column : table.columns) {
    const auto position = find(column.name);
    if (!position || isTaken[*position]) return std::nullopt;
    isTaken[*position] = true;
    positions.push_back(*position);
  }
  return positions;
}

}  // namespace

Result<> checkSize(int64_t rows, int64_t columns) {
  if (columns > kMaxColumns) return fail("tooLarge", "the table has more than ", kMaxColumns, " columns; use fewer");
  if (rows > kMaxRows) return fail("tooLarge", "the table has more than ", kMaxRows, " rows; use a sample of them");
  if (rows * columns > kMaxCells) {
    return fail("tooLarge", "the table has more than ", kMaxCells, " cells; use fewer rows or columns");
  }
  return {};
}

void Cells::seal() {
  if (!blocks_.empty()) blocks_.back().resize(end_ - blocks_.back().data());
  room_ = 0;
}

/// Blocks start small, since a table may have thousands of short columns.
void Cells::grow(size_t least) {
  seal();
  room_ = std::max(least, size_t{256} << std::min<size_t>(blocks_.size(), 8));
  end_ = blocks_.emplace_back(room_, '\0').data();
  firstRows_.push_back(count_);
}

size_t Cells::blockOf(int row) const { return std::ranges::upper_bound(firstRows_, row) - firstRows_.begin() - 1; }

std::vector<std::string_view> Cells::slice(int first, int count) const {
  std::vector<std::string_view> cells;
  const int stop = std::min(count_, first + count);
  if (first >= stop) return cells;
  cells.reserve(stop - first);
  for (size_t block = blockOf(first); block < blocks_.size() && firstRows_[block] < stop; ++block) {
    int row = firstRows_[block];
    forEachIn(block, [&](std::string_view cell) {
      if (row >= first && row < stop) cells.push_back(cell);
      ++row;
    });
  }
  return cells;
}

void Cells::rewrite(std::span<const int> rows, bool keepsPlaces) {
  if (rows.empty()) return;
  const size_t block = blockOf(rows.front());
  int row = firstRows_[block];
  Cells rest;
  for (const std::string_view cell : slice(row, count_ - row)) {
    const bool isListed = !rows.empty() && rows.front() == row;
    if (isListed) rows = rows.subspan(1);
    if (!isListed || keepsPlaces) rest.add(isListed ? std::string_view() : cell);
    ++row;
  }
  count_ = firstRows_[block];
  blocks_.resize(block);
  firstRows_.resize(block);
  end_ = blocks_.empty() ? nullptr : blocks_.back().data() + blocks_.back().size();
  isBlank_ |= blocks_.empty();
  append(std::move(rest));
}

void Cells::append(Cells other) {
  seal();
  if (other.blocks_.empty()) return;
  for (std::string& block : other.blocks_) blocks_.push_back(std::move(block));
  for (const int first : other.firstRows_) firstRows_.push_back(count_ + first);
  count_ += other.count_;
  end_ = other.end_;
  room_ = other.room_;
  isBlank_ &= other.isBlank_;
}

std::vector<std::string> RawTable::names() const {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const RawColumn& column : columns) names.push_back(column.name);
  return names;
}

void RawTable::eraseRows(std::span<const int> rows) {
  for (RawColumn& column : columns) column.cells.erase(rows);
  for (const int row : rows) rowNumbers[row] = 0;
  std::erase(rowNumbers, 0);
}

bool RawTable::hasColumnsOf(const RawTable& other) const { return positionsIn(other, *this).has_value(); }

Result<> RawTable::append(RawTable& other) {
  HG_TRY(checkSize(int64_t{sizeOf(rowNumbers)} + sizeOf(other.rowNumbers), sizeOf(columns)));
  const auto positions = positionsIn(other, *this);
  require(positions.has_value(), "tables that are joined have the same columns");
  for (size_t i = 0; i < columns.size(); ++i) columns[i].cells.append(std::move(other.columns[(*positions)[i]].cells));
  rowNumbers.insert(rowNumbers.end(), other.rowNumbers.begin(), other.rowNumbers.end());
  return {};
}

}  // namespace hg::sheet
