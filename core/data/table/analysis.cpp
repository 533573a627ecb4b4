#include "data/table/analysis.h"

#include <algorithm>
#include <unordered_set>

#include "base/shape.h"
#include "base/suggest.h"
#include "data/pipeline/names.h"
#include "data/table/declaration.h"
#include "data/table/encoder.h"
#include "data/table/wild_answers.h"

namespace hg::table {
namespace {

using data::Column;
using data::ColumnType;
using data::Dataset;
using Role = data::SplitColumn::Role;

/// The positions of the columns that the options name.
struct Named {
  std::optional<int> target;
  std::optional<int> group;
  std::optional<int> time;
  /// For each column, whether the model must not use it.
  std::vector<bool> isUnused;
};

Result<Named> findNamed(const Dataset& dataset, const ColumnOptions& options) {
  const std::vector<std::string> names = dataset.names();
  const data::Finder finder = data::nameFinder(names);
  const auto find = [&](const std::optional<std::string>& name, const char* option) -> Result<std::optional<int>> {
    const std::optional<int> position = name ? finder(*name) : std::nullopt;
    if (name && !position) return data::unknownColumn(*name, names, option);
    return position;
  };
  Named named{HG_TRY(find(options.target, "target")), HG_TRY(find(options.group, "group")),
              HG_TRY(find(options.time, "time")), std::vector<bool>(names.size(), !options.columns.isNull())};
  if (named.group) named.isUnused[*named.group] = true;
  if (!options.columns.isNull()) return named;
  for (const std::string& name : options.ignore) named.isUnused[HG_TRY(find(name, "ignore")).value_or(0)] = true;
  return named;
}

/// Chooses the inputs, and infers the task.
Result<> analyzeFitted(Dataset& dataset, const Named& named, const ColumnOptions& options, const Reading& reading,
                       Analysis& analysis) {
  std::vector<DataWarning>& warnings = analysis.warnings;
  if (named.target) {
    Column& column = dataset.columns[*named.target];
    data::acceptIdentifierAsTarget(column, reading.options.matchCase == true, warnings);
    HG_TRY(data::noteMissingAnswers(column, dataset.sourceRows, warnings));
    analysis.target = HG_TRY(data::inferTarget(column, options.task, data::ExampleKind::rows, warnings));
    data::noteRareClasses(analysis.target, warnings);
  }
  for (int i = 0; i < sizeOf(dataset.columns); ++i) {
    const Column& column = dataset.columns[i];
    if (i == named.target || named.isUnused[i] || column.type == ColumnType::id) continue;
    if (column.type != ColumnType::text) {
      analysis.inputs.push_back(i);
      continue;
    }
    warnings.push_back(
        {"unusedColumn",
         cat("column ", quote(column.name),
             " is free text, which the model does not use; if it holds labels, give it the type category"),
         column.name});
  }
  if (named.target && !analysis.target.hasClasses()) {
    const Column& column = dataset.columns[*named.target];
    analysis.wildRows = findWildAnswers(dataset, column, analysis.inputs);
    dropWildAnswers(analysis.target, column, analysis.wildRows, dataset.sourceRows, warnings);
  }
  return {};
}

/// Takes the inputs and the task from the declaration.
Result<> analyzeDeclared(const Dataset& dataset, Named& named, const ColumnOptions& options, const Reading& reading,
                         Analysis& analysis) {
  const data::DeclaredParts parts = HG_TRY(options.declaredParts());
  for (const data::DeclaredColumn& declared : parts.inputs) {
    const int position = HG_TRY(dataset.find(declared.name, "columns"));
    analysis.inputs.push_back(position);
    named.isUnused[position] = false;
    noteUndeclared(dataset.columns[position], declared, analysis.warnings);
  }
  noteUndeclared(dataset.columns[named.target.value_or(0)], parts.target, analysis.warnings);

  Preprocessing& preprocessing = analysis.declared.emplace(declaredPreprocessing(parts));
  // These two are the reader's options, and none of its guesses.
  preprocessing.schema.missing = reading.options.missing;
  preprocessing.schema.notMissing = reading.options.notMissing;
  const Encoder encoder = HG_TRY(Encoder::create(preprocessing, dataset));
  encoder.noteUnseenLevels(analysis.warnings);
  const std::vector<std::string> labels = parts.target.levels.value_or(data::DeclaredLevels{}).names;
  analysis.target = HG_TRY(encoder.readAnswers(labels, Purpose::learn, analysis.warnings));
  return {};
}

data::SplitColumn viewOf(const Column& column, Role role) {
  return {column.name, role, column.values, column.codes, column.levels, column.type == ColumnType::date};
}

Result<Column> timesOf(const Dataset& dataset, const Column& named, std::span<const int> rows) {
  Column times = data::asNumbers(named);
  const std::string place = cat("the time column ", quote(times.name));
  if (times.isCoded()) {
    return fail("invalidData", place, " was read as ", nameOf(times.type), "; give it the type date or number");
  }
  const auto empty = std::ranges::find_if(rows, [&](int row) { return times.isMissing(row); });
  if (empty == rows.end()) return times;
  return fail("invalidData", place, " is empty in row ", dataset.sourceRows[*empty], "; fill it in or remove the row");
}

Result<> assignRoles(const Dataset& dataset, const Named& named, Analysis& analysis) {
  // The views must not move.
  analysis.converted.reserve(2);
  if (named.group) {
    const Column& group = analysis.converted.emplace_back(data::asCategory(dataset.columns[*named.group]));
    analysis.roles.push_back(viewOf(group, Role::group));
  }
  if (named.time) {
    analysis.converted.push_back(HG_TRY(timesOf(dataset, dataset.columns[*named.time], analysis.rows)));
    analysis.roles.push_back(viewOf(analysis.converted.back(), Role::time));
  }
  std::vector<bool> isInput(dataset.columns.size());
  for (const int position : analysis.inputs) isInput[position] = true;
  if (named.target) analysis.roles.push_back(viewOf(dataset.columns[*named.target], Role::target));
  for (int i = 0; i < sizeOf(dataset.columns); ++i) {
    const Column& column = dataset.columns[i];
    if (i == named.target || i == named.group || i == named.time) continue;
    const Role otherwise = column.type == ColumnType::id ? Role::identifier : Role::ignored;
    analysis.roles.push_back(viewOf(column, isInput[i] ? Role::input : otherwise));
  }
  return {};
}

/// What the reader said of the table and of the columns in use. The splitter has more to say of identifiers.
std::vector<DataWarning> relevantWarnings(const Dataset& dataset, const Named& named, const Reading& reading) {
  std::unordered_set<std::string> unused;
  for (int i = 0; i < sizeOf(dataset.columns); ++i) {
    if (named.isUnused[i] && i != named.target) unused.insert(dataset.columns[i].name);
  }
  std::vector<DataWarning> warnings = reading.warnings;
  std::erase_if(warnings, [&](const DataWarning& warning) {
    return warning.code == "idColumn" || (warning.subject && unused.contains(*warning.subject));
  });
  return warnings;
}

}  // namespace

void ColumnOptions::declare(Fields& f) {
  f.add("target", target);
  f.add("task", task).oneOf(data::kTasks);
  f.add("ignore", ignore).byDefault(Json::array());
  f.add("group", group);
  f.add("time", time);
  f.add("columns", columns).byDefault({});
}

Result<data::DeclaredParts> ColumnOptions::declaredParts() const {
  const Place place{"prepareTable", "invalidOption"};
  if (!target) return place.refuse("declared columns need the option target, which names one of them");
  std::vector<std::string> unused = ignore;
  if (group) unused.push_back(*group);
  const std::optional<bool> areClasses = task ? std::optional(*task == data::Task::classification) : std::nullopt;
  return data::partColumns(HG_TRY(data::readColumns(columns, place, true)), *target, areClasses, unused, place);
}

void Reading::declare(Fields& f) {
  f.requireAll();
  f.add("warnings", warnings);
  f.add("missing", options.missing);
  f.add("notMissing", options.notMissing);
  f.add("matchCase", options.matchCase);
}

Result<Analysis> analyze(Dataset& dataset, const ColumnOptions& options, const Reading& reading) {
  Named named = HG_TRY(findNamed(dataset, options));
  Analysis analysis{named.target};
  HG_TRY(options.columns.isNull() ? analyzeFitted(dataset, named, options, reading, analysis)
                                  : analyzeDeclared(dataset, named, options, reading, analysis));
  analysis.rows = named.target ? analysis.target.answeredRows() : data::allRows(dataset.rows());
  HG_TRY(assignRoles(dataset, named, analysis));
  const std::vector<DataWarning> read = relevantWarnings(dataset, named, reading);
  analysis.warnings.insert(analysis.warnings.begin(), read.begin(), read.end());
  return analysis;
}

}  // namespace hg::table
