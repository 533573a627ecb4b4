// Reads one sheet of an xlsx workbook (ECMA-376). It asks the host for one part after another.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "data/table/files/archive.h"
#include "data/table/files/worksheet.h"
#include "data/table/grid.h"

namespace hg::sheet {

class Workbook {
 public:
  /// Whether a zip's entries are the parts of a workbook.
  static bool isIn(std::span<const Entry> entries);
  Workbook(std::vector<Entry> entries, LayoutOptions options);

  /// The position of the entry whose events to add next, or nothing at the end. Each sheet starts `grid` anew.
  Result<std::optional<int>> nextPart(std::optional<Grid>& grid);
  Result<> add(std::string_view events, std::optional<Grid>& grid);
  /// Gives which sheet was read.
  Choice finish(Grid& grid, std::vector<TableWarning>& warnings) const;

 private:
  /// In the order in which they are read.
  enum class Part : uint8_t { none, relations, workbook, styles, strings, sheet };

  struct Sheet {
    std::string name;
    int entry = 0;
    bool isHidden = false;
    bool isEmpty = false;
  };

  std::optional<int> entryAt(std::string_view target) const;
  void addRelation(const XmlEvent& event);
  void addSetting(const XmlEvent& event);
  void addStyle(const XmlEvent& event);
  Result<int> chooseSheet() const;
  Result<std::optional<int>> nextSheet(std::optional<Grid>& grid);

  std::vector<Entry> entries_;
  LayoutOptions options_;
  /// The path of the workbook's own part, and the length of its folder's.
  std::string path_;
  size_t folder_ = 0;
  std::unordered_map<std::string, int> byPath_;
  /// Sheets by the id of their relation, and other parts by its type.
  std::unordered_map<std::string, int> related_;
  Part part_ = Part::none;

  std::vector<Sheet> sheets_;
  SharedParts shared_;
  std::unordered_map<std::string, int> customFormats_;
  std::string styleList_;
  CellText text_;

  int chosen_ = 0;
  bool isSecondReading_ = false;
  std::optional<Worksheet> sheet_;
};

}  // namespace hg::sheet
