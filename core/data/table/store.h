// The column store: cells stay as text until the whole column has shown what they mean.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema.h"

namespace hg::sheet {

constexpr int kMaxRows = 5'000'000;
constexpr int kMaxColumns = 20'000;
constexpr int64_t kMaxCells = 100'000'000;
constexpr int64_t kMaxTextBytes = int64_t{1} << 30;

/// Refuses a table that is past the limits.
Result<> checkSize(int64_t rows, int64_t columns);

/// Something that the reader skipped, assumed or doubts.
struct TableWarning {
  std::string code;
  std::string message;
  std::optional<int> row;
  std::optional<std::string> column;

  void declare(Fields& f) {
    f.add("code", code);
    f.add("message", message);
    f.add("row", row);
    f.add("column", column);
  }
};

/// `row` is 0 and `column` is empty where they do not apply.
inline TableWarning warning(std::string_view code, std::string_view message, int row = 0,
                            std::string_view column = {}) {
  TableWarning made{std::string(code), std::string(message)};
  if (row > 0) made.row = row;
  if (!column.empty()) made.column = column;
  return made;
}

/// One column's cells, each after its length, in blocks that never move. A block is also a slice of work.
class Cells {
 public:
  [[gnu::always_inline]] void add(std::string_view cell) {
    const size_t size = cell.size();
    if (size + kLongPrefix > room_) grow(size + kLongPrefix);
    char* out = end_;
    *out++ = static_cast<char>(size < kLong ? size : kLong);
    if (size >= kLong) {
      const auto wide = static_cast<uint32_t>(size);
      std::memcpy(out, &wide, sizeof wide);
      out += sizeof wide;
    }
    // For a few bytes, wasm's own copy is slower than a loop.
    const char* in = cell.data();
    const char* const stop = in + size;
    for (; stop - in >= 4; in += 4, out += 4) std::memcpy(out, in, 4);
    while (in != stop) *out++ = *in++;
    room_ -= out - end_;
    end_ = out;
    isBlank_ &= size == 0;
    ++count_;
  }

  /// Up to `count` cells from the row `first` on. They last until cells are erased or cleared.
  std::vector<std::string_view> slice(int first, int count) const;
  /// These take rows in rising order, and rewrite only the blocks from the first of them on.
  void erase(std::span<const int> rows) { rewrite(rows, false); }
  void clear(std::span<const int> rows) { rewrite(rows, true); }
  void append(Cells other);

  bool isBlank() const { return isBlank_; }
  size_t blockCount() const { return blocks_.size(); }

  template <class Visit>
  void forEachIn(size_t block, Visit visit) const {
    const char* at = blocks_[block].data();
    const char* const stop = block + 1 == blocks_.size() ? end_ : at + blocks_[block].size();
    while (at != stop) {
      uint32_t size = static_cast<uint8_t>(*at++);
      if (size == kLong) {
        std::memcpy(&size, at, sizeof size);
        at += sizeof size;
      }
      visit(std::string_view(at, size));
      at += size;
    }
  }

  Cells() = default;
  Cells(Cells&&) = default;
  Cells& operator=(Cells&&) = default;
  Cells(const Cells&) = delete;
  Cells& operator=(const Cells&) = delete;
  ~Cells() = default;

 private:
  static constexpr size_t kLong = 255;
  static constexpr size_t kLongPrefix = 5;

  void grow(size_t least);
  /// Cuts the last block to what it holds, so that the next cell starts another.
  void seal();
  size_t blockOf(int row) const;
  void rewrite(std::span<const int> rows, bool keepsPlaces);

  /// Never short enough to hold their own bytes, so they do not move with this list.
  std::vector<std::string> blocks_;
  std::vector<int> firstRows_;
  int count_ = 0;
  char* end_ = nullptr;
  size_t room_ = 0;
  bool isBlank_ = true;
};

/// What a file itself says of a column. A `percent` is stored as a fraction, and a `duration` in days.
enum class Declared : uint8_t { none, category, percent, duration };

struct RawColumn {
  std::string name;
  Cells cells;
  bool isUnnamed = false;
  Declared declared = Declared::none;
};

struct RawTable {
  std::vector<RawColumn> columns;
  /// Each row's number in the file.
  std::vector<int32_t> rowNumbers;
  /// The header's row, or 0.
  int header = 0;
  std::vector<TableWarning> warnings;

  std::vector<std::string> names() const;
  /// Takes positions in rising order.
  void eraseRows(std::span<const int> rows);
  /// Whether the columns of the two have the same names, in any order and spelling.
  bool hasColumnsOf(const RawTable& other) const;
  /// Moves in the rows of a table that has the same columns.
  Result<> append(RawTable& other);
};

}  // namespace hg::sheet
