// The column store: cells stay as text until the whole column has shown what they mean.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema.h"

namespace hg::sheet {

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
  }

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

  /// Blocks start small, since a table may have thousands of short columns.
  void grow(size_t least) {
    if (!blocks_.empty()) blocks_.back().resize(end_ - blocks_.back().data());
    const size_t usual = size_t{256} << (blocks_.size() < 8 ? blocks_.size() : 8);
    room_ = least > usual ? least : usual;
    end_ = blocks_.emplace_back(room_).data();
  }

  std::vector<std::vector<char>> blocks_;
  char* end_ = nullptr;
  size_t room_ = 0;
  bool isBlank_ = true;
};

}  // namespace hg::sheet
