// A first look at every cell of a column: what it could be, and under which conventions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/table/cells.h"
#include "data/table/centuries.h"
#include "data/table/times.h"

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

struct UnitTally {
  std::string unit;
  Evidence cells;
};

/// It views the cells that it is given, which must outlive it.
struct Survey {
  static constexpr size_t kFewValues = 12;

  /// A model's sentinels, which are passed over.
  std::vector<double> sentinels;

  int rows = 0;
  /// Each cell that is not missing is one of these three.
  Evidence numbers;
  Evidence dates;
  Evidence words;
  /// The distinct cells, up to one more than kFewValues.
  std::vector<std::string_view> distinct;

  /// Decimal point, then comma.
  Vote decimal;
  /// The sizes of the numbers that could have either mark, if it is a decimal one.
  double leastOpen = 0;
  double mostOpen = 0;
  Evidence percents;
  /// Numbers other than zero that were typed with no percent sign.
  Evidence bare;
  /// Digits that a number would not keep: leading zeros, or more than 15.
  Evidence codes;
  bool isWhole = true;
  /// Whether the numbers rise by one from 0 or 1.
  bool isCounter = true;
  double least = 0;
  double most = 0;

  std::string_view currency;
  Evidence firstMoney;
  Evidence otherCurrency;
  int credits = 0;
  int debits = 0;
  int brackets = 0;
  /// Cells that are a dash alone, and whether any spells out a zero.
  Evidence dashes;
  bool hasZero = false;

  /// The words that are a number with a unit or a duration, clocks aside, and the first few of their units.
  Evidence amounts;
  std::vector<UnitTally> units;
  int spans = 0;
  /// Amounts such as 5'11", which are in no tally, and whether all could be feet and inches.
  int primes = 0;
  bool mayBeInches = true;

  /// Day first, then month first.
  Vote order;
  WrittenYears years;
  Evidence shortYears;
  /// Of the dates: those with a time, and those with no day.
  int datesWithTime = 0;
  int timesOfDay = 0;
  /// Times such as 6 pm.
  int hoursAlone = 0;
  bool hasOffsets = false;
  bool hasSeveralOffsets = false;
  /// These may be dates or words.
  Clocks clocks;
  int dottedTimes = 0;
  ShortMonths shortMonths;
  PackedNumbers packed;

  void add(std::string_view cell, const MissingRules& rules);
  int present() const { return numbers.count + dates.count + words.count; }
  /// Whether `count` cells are enough to call the rest slips of the hand. "1, 2, 3, 4+" is a category all the same.
  bool isDominatedBy(int count) const;
  /// The number of a cell that is a plain one and then the ending of the first unit, as most of such a column are.
  std::optional<double> inFirstUnit(std::string_view cell) const;
  bool hasDurations() const { return spans + clocks.count > 0; }

 private:
  /// A word that has come before, and the position of its unit or -1.
  struct KnownWord {
    std::string_view cell;
    int unit = -1;
  };

  bool addWritten(int row, std::string_view cell);
  bool addDate(int row, std::string_view cell);
  void addWord(int row, std::string_view cell);
  void addValue(int row, std::string_view cell, double value);
  /// Takes a plain number, or a cell that starts with one. Gives whether it has a point.
  bool addPoint(int row, std::string_view cell, size_t size, double value);
  void addOpen(int row, std::string_view cell, double value);
  void addVote(int row, std::string_view cell, std::optional<double> point, std::optional<double> comma);
  int addUnit(int row, std::string_view cell, const std::string& unit);

  int lastOffset_ = 0;
  /// Such as " mm".
  std::string_view firstEnding_;
  /// The first few words, so that a category's cells are not parsed again and again.
  std::vector<KnownWord> knownWords_;
};

}  // namespace hg::sheet
