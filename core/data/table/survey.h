// A first look at every cell of a column: what it could be, and under which conventions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/table/cells.h"
#include "data/table/centuries.h"

namespace hg::sheet {

/// How many cells are of some kind, and the first of them.
struct Evidence {
  int count = 0;
  /// A position among the table's rows.
  int row = 0;
  std::string_view cell;

  [[gnu::always_inline]] void add(int at, std::string_view text) {
    if (count++ > 0) return;
    row = at;
    cell = text;
  }
  explicit operator bool() const { return count > 0; }
};

/// The cells that only one of two conventions can read, and those that each reads differently.
struct Vote {
  Evidence first;
  Evidence second;
  Evidence either;
};

/// It views the cells that it is given, which must outlive it.
struct Survey {
  static constexpr size_t kFewValues = 12;

  int rows = 0;
  Evidence numbers;
  Evidence dates;
  Evidence words;
  /// Decimal point, then comma.
  Vote decimal;
  /// Day first, then month first.
  Vote order;
  WrittenYears years;
  Evidence shortYears;
  Evidence percents;
  /// Numbers other than zero that were typed with no percent sign.
  Evidence bare;
  /// Digits that a number would not keep: leading zeros, or more than 15.
  Evidence codes;
  std::string_view currency;
  Evidence otherCurrency;
  bool isWhole = true;
  /// Whether the numbers rise by one from 0 or 1.
  bool isCounter = true;
  double least = 0;
  double most = 0;
  /// The distinct cells, up to one more than kFewValues.
  std::vector<std::string_view> distinct;

  void add(std::string_view cell, const MissingRules& rules);
  int present() const { return numbers.count + dates.count + words.count; }

 private:
  bool addWritten(int row, std::string_view cell);
  bool addDate(int row, std::string_view cell);
  void addValue(int row, std::string_view cell, double value);

  /// The first few words, so that a category's cells are not parsed again and again.
  std::vector<std::string_view> knownWords_;
};

}  // namespace hg::sheet
