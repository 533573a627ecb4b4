// Turns a column's text into numbers or dates, a block at a time.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "data/table/reading.h"
#include "data/table/typed_column.h"

namespace hg::sheet {

class ValueConverter {
 public:
  explicit ValueConverter(const ColumnReading& plan) : plan_(&plan) {}

  /// A number in the column's unit, or a date in milliseconds.
  std::optional<double> read(std::string_view cell);

  void convert(size_t block);
  /// Takes sentinels out, and warns of cells that were of another type or refuses them.
  Result<TypedColumn> finish(RawTable& table);

 private:
  struct Step {
    std::string unit;
    std::optional<data::Conversion> conversion;
  };

  std::optional<double> number(std::string_view cell);
  std::optional<double> amount(std::string_view cell, char decimal);
  std::optional<double> date(std::string_view cell);
  std::optional<double> inColumnUnit(double value, const std::string& unit);
  double bare(double value) const;
  /// A few dates that repeat, as they are written and in order of time.
  std::vector<std::string> fewSpellings();
  void finishOffsets(data::ColumnFormat& format);
  void finishNumbers(TypedColumn& column, RawTable& table) const;

  const ColumnReading* plan_;
  std::vector<double> values_;
  int row_ = 0;
  int missing_ = 0;
  Evidence strays_;
  /// The units that have come, since a search of all units is slow.
  std::vector<Step> steps_;
  /// The time and the offset of each date that has one. While all offsets are equal, only the first.
  std::vector<std::array<double, 2>> offsets_;
};

}  // namespace hg::sheet
