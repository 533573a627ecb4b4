// Reads rows that the host has split into cells: objects, arrays and the rows of Parquet.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "data/table/grid.h"

namespace hg::sheet {

class RecordReader {
 public:
  static constexpr char kCellEnd = '\x1f';
  static constexpr char kRowEnd = '\x1e';

  /// Takes whole rows, and the keys that they are the first to have. A key that a record lacks has an empty cell, and
  /// one with no value has kStoredNumber alone.
  Result<> add(std::string_view rows, std::span<const std::string> keys, Grid& grid);
  /// Makes one column of keys that differ only in spelling, unless some record has two of them.
  void joinSpellings(RawTable& table) const;

 private:
  /// The keys that fold alike.
  struct Spellings {
    std::vector<std::string> keys;
    int lastRow = 0;
    bool areDistinct = false;
  };

  std::vector<Spellings> spellings_;
  std::unordered_map<std::string, int> byFold_;
  /// For each key, its position among the spellings.
  std::vector<int> ofKey_;
};

}  // namespace hg::sheet
