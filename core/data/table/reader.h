// Reads one table. Its functions are called in the order in which they stand here, and each does a short slice of work.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/schema.h"
#include "base/typed_array.h"
#include "data/table/convert.h"
#include "data/table/store.h"
#include "data/table/typing.h"

namespace hg::sheet {

struct TableOutline {
  TypedArray<int32_t> rowNumbers;
  std::vector<std::string> names;
  /// The header's row, or 0.
  int header = 0;
  void declare(Fields& f);
};

/// The conventions that are settled, each as a position in a Vote.
struct GivenConventions {
  std::optional<int> decimal;
  std::optional<int> dateOrder;
  std::optional<int> percent;
  void declare(Fields& f);
};

/// How a column was read. A model keeps it, to read the same column of another file alike.
struct ColumnFormat {
  GivenConventions conventions;
  std::optional<std::array<int, 2>> years;
  std::optional<bool> shortYears;
  std::optional<bool> strays;
  std::optional<std::vector<std::string>> notMissing;
  void declare(Fields& f);
};

struct ColumnChoice {
  int index = 0;
  std::optional<Type> type;
  /// Only a column of a saved schema has one.
  std::optional<ColumnFormat> format;
  MissingRules rules;
  bool isOnlyForId = false;
  void declare(Fields& f);
};

struct TypingOptions {
  GivenConventions conventions;
  std::optional<int> firstYear;
  int thisYear = 0;
  bool hasSemicolons = false;
  void declare(Fields& f);
};

/// What is known of a column once all of it has been converted.
struct ColumnOutcome {
  Type type = Type::number;
  ColumnFormat format;
  /// The codes that spell a missing value.
  std::vector<int> missing;
  void declare(Fields& f);
};

/// The next values of a column, or else its next codes and their new levels, each ended by a zero.
struct ColumnSlice {
  TypedArray<double> values;
  TypedArray<int32_t> codes;
  TypedArray<uint8_t> levels;
  /// It comes with the last slice.
  std::optional<ColumnOutcome> outcome;
  void declare(Fields& f);
};

class TableReader {
 public:
  /// Forgets any table before.
  TableOutline open(RawTable table);
  /// The columns to read. What follows takes a position among them.
  void choose(std::vector<ColumnChoice> columns);
  /// Gives whether the column is done.
  bool survey(int position);
  /// Gives the positions of the columns that are wanted.
  Result<std::vector<int>> decideTypes(const TypingOptions& options);
  Result<ColumnSlice> convert(int position);
  const std::vector<TableWarning>& warnings() const { return table_.warnings; }

 private:
  /// Calls `visit` on the next few blocks of a column, and says whether they were its last.
  template <class Visit>
  bool advance(const ColumnReading& column, Visit visit);
  Result<ColumnSlice> convertValues(const ColumnReading& column, ValueConverter& converter);
  ColumnSlice convertLevels(const ColumnReading& column, LevelConverter& converter);

  RawTable table_;
  std::vector<ColumnReading> columns_;
  /// The next block of the column that is being surveyed or converted.
  size_t block_ = 0;
  bool hasFirstYear_ = false;
  std::variant<std::monostate, ValueConverter, LevelConverter> converter_;
};

}  // namespace hg::sheet
