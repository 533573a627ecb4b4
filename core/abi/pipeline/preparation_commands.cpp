// The commands that prepare an instance's Dataset as a table, fitted or declared, and choose its network.
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "abi/modules.h"
#include "abi/pipeline/split_reply.h"
#include "abi/pipeline/table_encoding.h"
#include "data/table/declaration.h"
#include "data/table/learning.h"
#include "data/table/preparation.h"

namespace hg::abi {
namespace {

struct Preparing {
  std::optional<table::Preparation> preparation;

  table::Preparation& live() {
    require(preparation.has_value(), "startPreparation comes first");
    return *preparation;
  }
};

/// How to read the declared columns that are in use, the target last. Any other that the options name is an id.
Result<data::TableSchema> declaredSchema(const table::ColumnOptions& options) {
  data::DeclaredParts parts = HG_TRY(options.declaredParts());
  parts.inputs.push_back(parts.target);
  std::vector<std::string> needed;
  for (const data::DeclaredColumn& column : parts.inputs) needed.push_back(column.name);
  return table::lenientSchema(parts.inputs, needed,
                              options.group ? std::span(&*options.group, 1) : std::span<const std::string>());
}

struct Start {
  table::ColumnOptions columns;
  table::PartOptions parts;
  table::Reading reading;

  void declare(Fields& f) {
    columns.declare(f);
    parts.declare(f);
    f.add("reading", reading);
  }
};

Result<> startPreparation(Preparing& state, const Start& request) {
  const char* barred = request.columns.time ? "time" : (request.parts.validation > 0 ? "validation" : nullptr);
  if (!request.columns.columns.isNull() && barred != nullptr) {
    return fail("invalidOption", "prepareTable: ", barred,
                " cannot go with declared columns, since some rows would decide what is learned from others");
  }
  if (request.parts.split && request.columns.time) {
    return fail("invalidOption",
                "a split goes at random or by time, not both; leave out the option split or the option time");
  }
  data::Dataset& dataset = stateOf<data::Dataset>();
  state.preparation.emplace(dataset, HG_TRY(table::analyze(dataset, request.columns, request.reading)), request.reading,
                            request.parts);
  stateOf<TableEncoding>().answers = state.preparation->target();
  return {};
}

bool advancePreparation(Preparing& state) { return state.live().advance(); }

struct Splits {
  /// One, unless the options ask for folds.
  std::vector<SplitRows> splits;
  data::SplitChoice choice;
  /// For each row of the table, where some rows are no independent draws.
  std::optional<ArrayView<int>> groups;
  std::optional<std::vector<std::string>> labels;

  void declare(Fields& f) {
    f.add("splits", splits);
    choice.declare(f);
    f.add("groups", groups);
    f.add("labels", labels);
  }
};

Result<Splits> splitTable(Preparing& state) {
  table::Preparation& preparation = state.live();
  Splits reply;
  for (data::Split& split : HG_TRY(preparation.split())) reply.splits.emplace_back(std::move(split));
  reply.choice = preparation.splitter().report().choice;
  if (const std::span<const int> groups = preparation.splitter().groups(); !groups.empty()) reply.groups = groups;
  if (preparation.target().hasClasses()) reply.labels = preparation.target().labels;
  return reply;
}

Result<> startFold(Preparing& state, const SplitRows& rows) {
  return state.live().startFold({rows.train, rows.validation, rows.test});
}

struct FittedFold {
  SplitRows rows;
  StoredPreprocessing stored;
  std::vector<DataWarning> warnings;

  void declare(Fields& f) {
    rows.declare(f);
    stored.declare(f);
    f.add("warnings", warnings);
  }
};

Result<FittedFold> finishFold(Preparing& state) {
  table::Fold fold = HG_TRY(state.live().finishFold());
  return FittedFold{std::move(fold.split), {fold.preprocessing.write()}, std::move(fold.warnings)};
}

constexpr std::array kCommands{
    command<declaredSchema>("declaredSchema"),
    command<startPreparation>("startPreparation"),
    command<advancePreparation>("advancePreparation"),
    command<splitTable>("splitTable"),
    command<startFold>("startFold"),
    command<finishFold>("finishFold"),
    command<table::defaultTraining>("defaultTraining"),
    command<table::declaredNetwork>("declaredNetwork"),
};

}  // namespace

Commands preparationCommands() { return kCommands; }

}  // namespace hg::abi
