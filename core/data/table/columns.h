// Gives a table's columns their types and values, in short slices of work.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/typed_array.h"
#include "data/table/choose.h"
#include "data/table/convert.h"
#include "data/table/levels.h"

namespace hg::sheet {

struct TableOutline {
  TypedArray<int32_t> rowNumbers;
  /// The header's row, or 0.
  int header = 0;
  /// How many columns there are to read.
  int total = 0;
  /// The names of those that the schema has no use for.
  std::vector<std::string> unread;
  void declare(Fields& f);
};

/// A table that has been read already.
struct ReadTable {
  ArrayView<int32_t> rowNumbers;
  std::vector<ColumnOutline> columns;
  CellOptions options;
  void declare(Fields& f);
};

/// What one step asks for or gives. The last has warnings.
struct ColumnStep {
  /// The columns so far, which are each gone through twice.
  double done = 0;
  /// The position of a read column whose values `give` must bring before the next step.
  std::optional<int> needs;
  /// Levels of the next column, each ended by a zero. Many come over several steps.
  TypedArray<uint8_t> levels;
  std::optional<TypedColumn> column;
  /// The position of a read column that `column` is, but for its name.
  std::optional<int> same;
  /// What was skipped or assumed, and the columns that a model can learn nothing from.
  std::optional<std::vector<TableWarning>> warnings;
  std::vector<TableWarning> useless;
  void declare(Fields& f);
};

class ColumnReader {
 public:
  /// Either of these forgets any table before.
  Result<TableOutline> start(RawTable table, CellOptions options);
  Result<TableOutline> restart(ReadTable table);

  Result<ColumnStep> step();
  Result<> give(const TypedColumn& column);

 private:
  int sourceOf(const ColumnReading& plan) const { return static_cast<int>(plan.column - table_.columns.data()); }
  bool isSame(const ColumnReading& plan) const;
  /// Calls `visit` on the next few blocks of a column, and says whether they were its last.
  template <class Visit>
  bool advance(const ColumnReading& plan, Visit visit);
  bool survey(ColumnReading& plan);
  Result<> convert(const ColumnReading& plan);
  void noteIfUseless(const ColumnReading& plan, const TypedColumn& column);
  void deliver(ColumnStep& step);

  RawTable table_;
  CellOptions options_;
  std::vector<ColumnReading> plans_;
  /// The columns of a table that has been read already, and whether each has been given.
  std::vector<ColumnOutline> read_;
  std::vector<bool> isGiven_;
  std::vector<TableWarning> useless_;

  size_t surveyed_ = 0;
  size_t converted_ = 0;
  /// The next block of the column that is being surveyed or converted.
  size_t block_ = 0;
  std::optional<ValueConverter> values_;
  std::optional<LevelConverter> levels_;
  /// The column that is being handed over, and how many bytes of its levels have been.
  std::optional<TypedColumn> finished_;
  size_t delivered_ = 0;
};

}  // namespace hg::sheet
