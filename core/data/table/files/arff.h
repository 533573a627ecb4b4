// Reads Weka's ARFF: a list of attributes, and then rows, which may be sparse.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/table/grid.h"

namespace hg::sheet {

/// Its grid takes records.
class ArffReader {
 public:
  /// Takes any piece of the text.
  Result<> add(std::string_view text, Grid& grid);
  Result<> finish(Grid& grid);

 private:
  struct Attribute {
    bool isNumeric = false;
    /// What a sparse row means by leaving it out: zero, or the first of its categories.
    std::string zero;
  };

  Result<> addLine(std::string_view line, Grid& grid);
  Result<> addAttribute(std::string_view line, Grid& grid);
  Result<> addRow(std::string_view line, Grid& grid);

  std::vector<Attribute> attributes_;
  bool isInData_ = false;
  std::string rest_;
};

}  // namespace hg::sheet
