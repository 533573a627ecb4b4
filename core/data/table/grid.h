// Gathers rows of cells into columns. Whatever row it leaves out, it names in a warning.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema.h"
#include "data/table/header.h"
#include "data/table/store.h"

namespace hg::sheet {

constexpr int kMaxRows = 5'000'000;
constexpr int kMaxColumns = 20'000;
constexpr int64_t kMaxCells = 100'000'000;
constexpr int64_t kMaxTextBytes = int64_t{1} << 30;

struct GridOptions {
  /// In `text` a row's length means something. In a `sheet` it ends at its last cell. `records` come with names.
  enum class Shape : uint8_t { text, sheet, records };
  static constexpr int kFindHeader = -1;

  Shape shape = Shape::text;
  /// The header's row, or 0 for none.
  int header = kFindHeader;
  bool skipLongRows = false;
  bool keepFooter = false;
  std::vector<std::string> expectedNames;

  void declare(Fields& f) {
    f.add("shape", shape).oneOf({"text", "sheet", "records"});
    f.add("header", header);
    f.add("skipLongRows", skipLongRows);
    f.add("keepFooter", keepFooter);
    f.add("expectedNames", expectedNames).byDefault(Json::array());
  }
};

/// What a file itself says of a column. A `percent` is stored as a fraction, and a `duration` in days.
enum class Declared : uint8_t { none, category, percent, duration };

struct RawColumn {
  std::string name;
  Cells cells;
  bool isUnnamed = false;
  Declared declared = Declared::none;
};

struct RawTable {
  std::vector<RawColumn> columns;
  /// Each row's number in the file.
  std::vector<int32_t> rowNumbers;
  /// The header's row, or 0.
  int header = 0;
  std::vector<TableWarning> warnings;
};

class Grid {
 public:
  explicit Grid(GridOptions options);

  /// Adds whole rows, each ending in `rowEnd`, and gives how many. With `hasQuotes`, a pair of quotes may wrap a cell.
  /// It stops before a row whose quotes do more than that, which needs a tokeniser.
  Result<int> addText(std::string_view text, char separator, char rowEnd, bool hasQuotes);
  /// Adds a column, whose earlier cells are empty.
  Result<> addColumn(std::string_view name);
  Result<RawTable> finish();

 private:
  using Row = std::span<const std::string_view>;

  /// Rows of one kind, for a warning.
  struct RowCount {
    int count = 0;
    std::vector<int> firsts;
    void add(int row);
  };

  Result<> addRow(int number, Row row);
  Result<> replay(const HeldRow& row, Result<> (Grid::*add)(int, Row));
  Result<> start();
  Result<> nameColumns(const HeldRow& first, std::span<const HeldRow> body);
  Result<> addBodyRow(int number, Row row);
  Result<> keep(int number, Row row);
  Result<> checkSize(int64_t rows, int64_t columns) const;
  bool repeatsHeader(Row row) const;
  bool looksLikeFooter(Row row) const;
  void report(const RowCount& tally, std::string_view code, std::string_view what);
  void settleNames();

  GridOptions options_;
  RawTable table_;
  bool hasStarted_;
  int lastNumber_ = 0;
  int64_t bytes_ = 0;
  size_t headerLength_ = 0;
  /// The first rows, until the header is known, and later those that would be a footer if nothing followed.
  std::vector<HeldRow> held_;
  RowCount titles_, units_, empty_, repeats_, short_, long_, footer_;
};

}  // namespace hg::sheet
