// Turns a column of words into codes and levels, a block at a time.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "data/table/reading.h"
#include "data/table/spellings.h"
#include "data/table/typed_column.h"

namespace hg::sheet {

class LevelConverter {
 public:
  explicit LevelConverter(const ColumnReading& plan) : plan_(&plan) {}

  void convert(size_t block);
  /// A category's levels are sorted, after those that a schema knows. Ids and text stay as they were written.
  TypedColumn finish(bool matchCase, RawTable& table);

 private:
  bool isRealValue(std::string_view spelling) const;
  /// These two take a list with -1 for each spelling of a missing value, and fill in the new codes of the rest.
  void mergeCategories(std::vector<int32_t>& recode, bool matchCase, TypedColumn& column, RawTable& table) const;
  void keepSpellings(std::vector<int32_t>& recode, TypedColumn& column) const;

  const ColumnReading* plan_;
  /// Each row's position among the spellings, or -1 for an empty cell.
  std::vector<int32_t> codes_;
  Spellings spellings_;
  std::vector<int> counts_;
  std::vector<int> missing_;
  /// Words such as "unknown", which identify nobody. Shorter ones, such as "ND", may.
  std::vector<int> placeholders_;
  Evidence doubtful_;
};

}  // namespace hg::sheet
