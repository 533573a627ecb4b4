// Turns a column's text into values or codes, a block at a time.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/result.h"
#include "data/table/typing.h"

namespace hg::sheet {

/// Numbers, or dates in milliseconds. A missing value is NaN.
class ValueConverter {
 public:
  explicit ValueConverter(const ColumnReading& plan) : plan_(&plan) {}

  void convert(size_t block, std::vector<double>& values);
  /// Warns of cells that were of another type, or refuses them. Gives whether there were any.
  Result<bool> finish(RawTable& table) const;

 private:
  std::optional<double> number(std::string_view cell) const;
  std::optional<double> date(std::string_view cell) const;

  const ColumnReading* plan_;
  int row_ = 0;
  Evidence strays_;
};

/// Gives each distinct spelling a code, in the order that they come. An empty cell is -1.
class LevelConverter {
 public:
  explicit LevelConverter(const ColumnReading& plan) : plan_(&plan) {}

  void convert(size_t block, std::vector<int32_t>& codes);
  const std::vector<std::string_view>& levels() const { return levels_; }

  struct Outcome {
    Type type = Type::category;
    /// The codes that spell a missing value.
    std::vector<int> missing;
    /// The spellings that would, but for the levels around them.
    std::vector<std::string_view> kept;
  };
  Outcome finish(RawTable& table) const;

 private:
  bool isRealValue(std::string_view level) const;

  const ColumnReading* plan_;
  int row_ = 0;
  std::unordered_map<std::string_view, int32_t> codes_;
  std::vector<std::string_view> levels_;
  std::vector<int> counts_;
  std::vector<int> missing_;
  /// Words such as "unknown", which identify nobody. Shorter ones, such as "ND", may.
  std::vector<int> placeholders_;
  Evidence doubtful_;
};

}  // namespace hg::sheet
