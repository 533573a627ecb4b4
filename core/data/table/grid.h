// Takes the rows of a file or a sheet, cuts them into sections where another table starts, and gives one table.
// Whatever row it leaves out, it names in a warning.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/table/rows.h"
#include "data/table/section.h"
#include "data/table/store.h"

namespace hg::sheet {

/// Which of several sheets or sections was read.
struct Choice {
  std::string name;
  std::vector<std::string> names;
};

class Grid {
 public:
  Grid(LayoutOptions options, RowShape shape);
  /// Its sections refer to its options.
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;
  ~Grid() = default;

  /// Takes the next row, which may be empty.
  Result<> add(Row row);
  /// Passes over lines that are no rows, so that later rows keep their numbers.
  void skip(int lines) { rows_ += lines; }
  /// How many rows have come.
  int rows() const { return rows_; }
  /// For records: adds a column, whose earlier cells are empty.
  Result<> addColumn(std::string_view name) { return sections_.back().addColumn(name); }
  /// Says what a column is, by its position in the rows.
  void declare(size_t column, Declared declared);

  /// `decimal` is the file's likelier decimal mark.
  Result<RawTable> finish(char decimal = '.');
  /// Once it has finished. With one table, it has no names.
  const Choice& choice() const { return choice_; }

 private:
  Result<> release(size_t least);
  bool mayMarkTitle(bool isLone) const;
  bool startsTable(HeldRows rows) const;
  Result<> pass(int number, Row row);
  std::vector<size_t> findTables();
  Result<std::vector<size_t>> choose(RowNotes& notes, std::vector<TableWarning>& warnings);
  void numberAsExpected(RawTable& table) const;

  LayoutOptions options_;
  RowShape shape_;
  int rows_ = 0;
  std::vector<Section> sections_;
  RowNotes notes_;
  Choice choice_;
  std::vector<Declared> declared_;

  /// Rows wait here from one that may start a table, until those below it show whether it does.
  std::vector<HeldRow> held_;
  /// Of the last row that a section took: whether it was lone, and whether it stood apart from the one before.
  bool wasLone_ = false;
  bool wasApart_ = false;
  /// How often the section has gone from fuller rows to lone ones.
  int loneRuns_ = 0;
  /// The length of the last row that was not lone.
  size_t length_ = 0;
};

}  // namespace hg::sheet
