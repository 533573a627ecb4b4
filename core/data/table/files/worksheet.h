// Reads the cells of one sheet of a workbook.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "data/table/files/number_format.h"
#include "data/table/files/xml.h"
#include "data/table/grid.h"

namespace hg::sheet {

/// What a workbook's sheets refer to.
struct SharedParts {
  std::vector<std::string> strings;
  /// By style.
  std::vector<NumberFormat> formats;
  bool from1904 = false;
  /// The program that wrote the file asks whichever opens it to compute its formulas.
  bool asksToCompute = false;
};

/// Cells that show one value, the first's. Rows count from 1 and columns from 0, and both ends are included.
struct MergedCells {
  int top = 0;
  int bottom = 0;
  int left = 0;
  int right = 0;
  std::string value;
};

/// What shows only at a sheet's end, and changes how its cells are read.
struct Hindsight {
  /// By their first row.
  std::vector<MergedCells> merges;
  /// Every formula has 0 as its result, which stands for none.
  bool hasPlaceholders = false;

  bool matters() const { return hasPlaceholders || !merges.empty(); }
};

class Worksheet {
 public:
  Worksheet(const SharedParts& shared, Hindsight known) : shared_(&shared), known_(std::move(known)) {}

  Result<> add(const XmlEvent& event, Grid& grid);
  bool isEmpty() const { return isEmpty_; }
  Hindsight hindsight();
  /// Tells the grid which columns are percentages or durations.
  void finish(Grid& grid, std::vector<TableWarning>& warnings) const;

 private:
  Result<> endCell();
  std::string numberOf(const std::string& text);
  Result<> endRow(Grid& grid);
  Result<> sendRow(std::vector<std::string> cells, Grid& grid);

  const SharedParts* shared_;
  Hindsight known_;
  /// The merges that have begun, and those of them that reach the current row.
  size_t nextMerge_ = 0;
  std::vector<MergedCells> openMerges_;
  std::vector<MergedCells> seenMerges_;

  int row_ = 0;
  int column_ = -1;
  std::vector<std::string> cells_;
  CellText text_;
  std::string type_;
  int style_ = 0;
  bool isFormula_ = false;

  bool isEmpty_ = true;
  int formulas_ = 0;
  int zeroResults_ = 0;
  int firstUncomputed_ = 0;
  /// For each column, how many of its numbers have each format.
  std::vector<std::array<int, 4>> formatCounts_;
};

}  // namespace hg::sheet
