// What is settled about a table before any split: its target, and the part that each other column plays.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/pipeline/dataset.h"
#include "data/pipeline/declared.h"
#include "data/pipeline/task.h"
#include "data/split/examples.h"
#include "data/table/preprocessing.h"
#include "data/warning.h"

namespace hg::table {

/// The options of `prepareTable` that name columns.
struct ColumnOptions {
  std::optional<std::string> target;
  std::optional<data::Task> task;
  std::vector<std::string> ignore;
  std::optional<std::string> group;
  std::optional<std::string> time;
  /// The declared columns, or null.
  Json columns;

  void declare(Fields& f);
  /// The declared target and inputs. Fails with `invalidOption`.
  Result<data::DeclaredParts> declaredParts() const;
};

/// How a table was read.
struct Reading {
  /// The reader's options. It lists no columns.
  data::TableSchema options;
  std::vector<DataWarning> warnings;

  void declare(Fields& f);
};

struct Analysis {
  /// Positions in the Dataset.
  std::optional<int> targetColumn;
  std::vector<int> inputs;
  /// It is empty if there is no target.
  data::Target target;
  /// Those with an answer, or all if there is no target.
  std::vector<int> rows;
  /// Those whose answer was wild, and has been taken away.
  std::vector<int> wildRows;
  /// Views of the Dataset, and of `converted`, for the splitter.
  std::vector<data::SplitColumn> roles;
  std::vector<data::Column> converted;
  /// The rules, if they follow from declared columns.
  std::optional<Preprocessing> declared;
  std::vector<DataWarning> warnings;
};

/// Declared columns must have their declared types by now. An identifier that is the target becomes a category.
Result<Analysis> analyze(data::Dataset& dataset, const ColumnOptions& options, const Reading& reading);

}  // namespace hg::table
