// What the reader learns of how a column is written, and the schema in which a model keeps that for later files.
// src/data/columns/types.ts has the same types, with what each field means to a user.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema.h"

namespace hg::data {

enum class ColumnType : uint8_t { number, category, date, text, id };
inline constexpr std::array<std::string_view, 5> kColumnTypeNames = {"number", "category", "date", "text", "id"};

enum class DecimalMark : uint8_t { point, comma };
enum class DateOrder : uint8_t { dayFirst, monthFirst };
/// Whether 12% is 0.12 or 12.
enum class Percent : uint8_t { divide, ignore };

/// How times were written, where their values do not show it: as a clock, as a workbook's days, as digits, or as
/// Unix time.
enum class Notation : uint8_t {
  hoursMinutesSeconds,
  hoursMinutes,
  minutesSeconds,
  days,
  yyyymm,
  yyyymmdd,
  yyyymmddhh,
  yyyymmddhhmm,
  yyyymmddhhmmss,
  unixSeconds,
  unixMillis,
  unixMicros,
  unixNanos,
};

/// The choices that a cell alone may leave open.
struct Conventions {
  std::optional<DecimalMark> decimal;
  std::optional<DateOrder> dateOrder;
  std::optional<Percent> percent;
  void declare(Fields& f);
};

/// The first and the last year of a column's dates. In JSON it is a pair, null (each file decides) or left out.
struct YearSpan {
  static constexpr const char* kTypeScript = "[number, number] | null";

  std::optional<std::array<int, 2>> span;
  bool isOpen = false;

  Result<> read(const Json& json, std::string_view name, const Place& place);
  Json write() const;
};

struct ColumnFormat {
  Conventions conventions;
  YearSpan years;
  std::optional<bool> shortYears;
  std::optional<bool> strays;
  std::optional<std::vector<std::string>> notMissing;
  /// Only an empty cell is missing.
  std::optional<bool> verbatim;
  /// The numbers were declared and not learned: `range` is the declared one, and no file has shown their unit.
  std::optional<bool> declared;
  /// Amounts such as 5 DR, 1.2K and 3 mm are strays, as they were when the model was trained.
  std::optional<bool> figuresOnly;

  /// Of the values as read, if the cells named one: "mm", "$", "s" for a duration, "s/km" for a pace.
  std::optional<std::string> unit;
  /// Amounts marked CR are negative, as on a card's statement.
  std::optional<bool> negativeCredits;
  /// Numbers that stand for a missing value.
  std::optional<std::vector<double>> sentinels;
  /// Where nearly all the numbers lie, rounded outwards to one digit. It tells 2,125 from 2.125 in a later file.
  std::optional<std::array<double, 2>> range;

  std::optional<Notation> notation;
  /// The dates are times with no day, as milliseconds since midnight.
  std::optional<bool> timeOfDay;
  /// The minutes that the latest date's clock is ahead of UTC. Where the cells name no zone there is none.
  std::optional<int> offset;
  /// Where the offset changes, as with daylight saving: each one with the time of its first date, in order of time.
  /// It describes one file, and is no part of a schema.
  std::optional<std::vector<std::array<double, 2>>> offsets;

  /// The minutes to add to a date of the column, to have what the file's own clock showed.
  int offsetAt(double time) const;
  /// Whether a declared range says that 12% is 12.
  bool isOutOfHundred() const { return declared && range && range->back() >= 50; }
  void declare(Fields& f);
};

struct SchemaColumn {
  std::string name;
  ColumnType type = ColumnType::number;
  ColumnFormat format;
  std::optional<std::vector<std::string>> levels;
  std::optional<bool> optional;
  void declare(Fields& f);
};

struct TableSchema {
  int version = 1;
  std::vector<SchemaColumn> columns;
  std::optional<std::vector<std::string>> missing;
  std::optional<std::vector<std::string>> notMissing;
  std::optional<bool> matchCase;
  std::optional<bool> keepIds;
  void declare(Fields& f);
};

}  // namespace hg::data
