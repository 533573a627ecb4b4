// Numbers the different texts that come, in that order.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/shape.h"

namespace hg::sheet {

/// It views the texts, which must outlive it. Unlike std::unordered_map, it allocates nothing for each text.
class Spellings {
 public:
  /// The text's position, which is `size()` from before the call if it is new.
  int add(std::string_view text);

  int size() const { return sizeOf(texts_); }
  std::string_view operator[](int position) const { return texts_[position]; }
  std::span<const std::string_view> all() const { return texts_; }

 private:
  /// An open-addressed table, at most half full.
  struct Slot {
    uint32_t hash = 0;
    int32_t position = -1;
  };

  void grow();

  std::vector<std::string_view> texts_;
  std::vector<Slot> slots_;
};

}  // namespace hg::sheet
