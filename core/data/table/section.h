// Gathers the rows of one table into columns, and sets aside what stands above and below them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/schema.h"
#include "data/table/rows.h"
#include "data/table/store.h"

namespace hg::sheet {

/// In `text` a row's length means something. In a `sheet` it ends at its last cell. `records` come with names.
enum class RowShape : uint8_t { text, sheet, records };

/// The options of readTable that say where the table is.
struct LayoutOptions {
  /// The header's row, or 0 for none.
  std::optional<int> header;
  /// A sheet, a file or a section: by name, and failing that by position from 1.
  std::optional<std::string> sheetName;
  std::optional<int> sheetNumber;
  bool skipLongRows = false;
  bool keepFooter = false;
  bool everyRow = false;
  /// The columns that a model needs.
  std::vector<std::string> neededNames;
  /// The option sheet has chosen these rows, and so cannot choose among their sections.
  bool isSheetSpent = false;
  /// The cells stand between commas, so that one too many may be the decimals of another.
  bool hasCommas = false;
  void declare(Fields& f);

  bool hasSheet() const { return !isSheetSpent && (sheetName || sheetNumber); }
  /// The position that the option sheet chooses among those of a `holder`, such as "the workbook".
  Result<int> chooseSheet(std::span<const std::string> names, std::string_view holder) const;
};

/// The rows that are not read as they stand, by why.
class RowNotes {
 public:
  enum Kind : uint8_t { title, units, empty, repeat, tooShort, tooLong, total, keptTotal, footer, kKinds };

  void add(Kind kind, int row);
  void add(const RowNotes& other);
  void report(std::vector<TableWarning>& warnings) const;

 private:
  std::array<int, kKinds> counts_{};
  /// The lowest few, in order.
  std::array<std::vector<int>, kKinds> rows_;
};

class Section {
 public:
  /// The options must outlive it.
  Section(const LayoutOptions& options, RowShape shape);

  /// Takes a row with a cell that is not empty, or any record.
  Result<> add(int number, Row row);
  /// Takes a row of so many empty cells.
  void addEmpty(int number, size_t length);
  /// Adds a column, whose earlier cells are empty.
  Result<> addColumn(std::string_view name);
  void declare(size_t column, Declared declared);
  /// Ends the rows, and finds the notes below them.
  Result<> close();
  /// Leaves out notes and totals, and gives each column a name of its own. `decimal` is the file's likelier mark.
  Result<> finish(char decimal);

  /// How many rows have come that are not empty, and the numbers of the first and the last.
  struct Extent {
    int rows = 0;
    int first = 0;
    int last = 0;
  };
  const Extent& extent() const { return extent_; }

  // These hold once it is closed.
  int bodyRows() const { return bodyRows_; }
  const std::string& title() const { return title_; }
  /// Whether it is a few lines of text or of settings, each with its name in the first of two columns.
  bool isLikeSettings() const;
  RawTable& table() { return table_; }
  const RowNotes& notes() const { return notes_; }

 private:
  struct Length {
    int number = 0;
    int cells = 0;
  };

  Result<> start();
  Result<> addBodyRow(int number, Row row);
  Result<> keep(int number, Row row);
  bool repeatsHeader(Row row) const;
  std::vector<HeldRow> rowsAt(int first, int count) const;
  void leaveOutTotals(char decimal, std::vector<int>& dropped);
  void settleNames();

  const LayoutOptions* options_;
  RowShape shape_;
  RawTable table_;
  RowNotes notes_;
  Extent extent_;
  std::string title_;
  bool hasStarted_;
  size_t headerLength_ = 0;
  int bodyRows_ = 0;
  /// The first rows, until the header is known.
  std::vector<HeldRow> sample_;
  /// Empty rows that take their places if another row follows, and how many of them have been seen to.
  std::vector<Length> gaps_;
  size_t nextGap_ = 0;
  /// Rows with too few cells or too many. They are faults unless they turn out to be notes.
  std::vector<Length> misfits_;
  std::optional<std::pair<int, Error>> firstLongRow_;
};

}  // namespace hg::sheet
