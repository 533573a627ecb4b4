#include "data/table/files/records.h"

#include <algorithm>

#include "base/shape.h"
#include "data/pipeline/names.h"
#include "data/table/cells.h"

namespace hg::sheet {

Result<> RecordReader::add(std::string_view rows, std::span<const std::string> keys, Grid& grid) {
  for (const std::string& key : keys) {
    HG_TRY(grid.addColumn(key));
    const auto [entry, isNew] = byFold_.try_emplace(data::foldName(key), sizeOf(spellings_));
    if (isNew) spellings_.emplace_back();
    spellings_[entry->second].keys.push_back(singleSpaced(trim(key)));
    ofKey_.push_back(entry->second);
  }
  std::vector<std::string_view> cells;
  const char* start = rows.data();
  for (const char *at = start, *end = at + rows.size(); at != end; ++at) {
    if (*at != kCellEnd && *at != kRowEnd) continue;
    const std::string_view cell(std::exchange(start, at + 1), at);
    if (!cell.empty() && cells.size() < ofKey_.size()) {
      Spellings& spellings = spellings_[ofKey_[cells.size()]];
      spellings.areDistinct |= std::exchange(spellings.lastRow, grid.rows() + 1) == grid.rows() + 1;
    }
    cells.push_back(withoutMark(cell).empty() ? std::string_view() : trim(cell));
    HG_TRY(checkSize(0, sizeOf(cells)));
    if (*at != kRowEnd) continue;
    HG_TRY(grid.add(cells));
    cells.clear();
  }
  return {};
}

void RecordReader::joinSpellings(RawTable& table) const {
  const int rows = sizeOf(table.rowNumbers);
  std::unordered_map<std::string, int> positions;
  for (int i = 0; i < sizeOf(table.columns) && spellings_.size() < ofKey_.size(); ++i)
    positions[table.columns[i].name] = i;
  for (const Spellings& spellings : spellings_) {
    const auto isKept = [&](const std::string& key) { return positions.contains(key); };
    if (spellings.keys.size() < 2 || spellings.areDistinct || !std::ranges::all_of(spellings.keys, isKept)) continue;
    RawColumn& first = table.columns[positions[spellings.keys.front()]];
    std::vector<std::string_view> cells = first.cells.slice(0, rows);
    for (const std::string& key : std::span(spellings.keys).subspan(1)) {
      RawColumn& other = table.columns[positions[key]];
      if (&other == &first) continue;
      const std::vector<std::string_view> own = other.cells.slice(0, rows);
      for (int row = 0; row < rows; ++row) {
        if (!own[row].empty()) cells[row] = own[row];
      }
      other.name.clear();
      const std::string message =
          cat("some rows have the key ", quote(key), " for ", quote(first.name), ", so the two are one column");
      table.warnings.push_back(warning("joinedKeys", message, 0, first.name));
    }
    Cells joined;
    for (const std::string_view cell : cells) joined.add(cell);
    first.cells = std::move(joined);
  }
  std::erase_if(table.columns, [](const RawColumn& column) { return column.name.empty(); });
}

}  // namespace hg::sheet
