// Chooses the columns to read: all of a new table's, or those that a model's schema asks for, however they are spelled.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "data/table/conventions.h"
#include "data/table/reading.h"

namespace hg::sheet {

/// The options of readTable that concern cells, and what the host knows of the file.
struct CellOptions {
  FileFacts facts;
  std::optional<data::TableSchema> schema;
  ByName<Type> types;
  MissingRules rules;
  bool matchCase = false;
  /// The file's, such as "csv".
  std::string format;

  /// Whether each row named its own columns, so that it may give a value in its own unit.
  bool hasRecords() const { return isAmong(format, "rows|json|jsonl"); }
  void declare(Fields& f);
};

/// The plans point into the table and the options.
Result<std::vector<ColumnReading>> chooseColumns(RawTable& table, const CellOptions& options);

}  // namespace hg::sheet
