#include "federated/sites/table_survey.h"

#include <algorithm>
#include <map>
#include <set>

#include "data/pipeline/cited_cells.h"
#include "data/pipeline/names.h"
#include "data/pipeline/task.h"
#include "data/pipeline/units.h"
#include "federated/sites/people.h"

namespace hg::sites {
namespace {

using data::Column;
using data::ColumnType;
using data::foldName;
using Role = data::SplitColumn::Role;

/// Classes become a category. One site may well have a single class, or the same amount in every row.
Result<> settleTarget(const DataTask& task, Column& target) {
  const std::optional<bool> wanted = task.wantsClasses();
  if (target.type != ColumnType::number && target.type != ColumnType::category) {
    return fail("invalidData", "the target ", quote(target.name), " was read as ", nameOf(target.type),
                "; give it the type number or category");
  }
  if (target.isCoded() || !(wanted ? *wanted : data::looksLikeClasses(target.values, data::ExampleKind::rows)))
    return {};
  target = data::asCategory(target);
  return {};
}

data::DeclaredType typeOf(const Column& column) {
  if (column.isCoded()) return data::DeclaredType::category;
  return column.type == ColumnType::date ? data::DeclaredType::date : data::DeclaredType::number;
}

/// Only a unit from the fixed list may be sent, since any other is a part of a cell.
std::optional<std::string> unitOf(const DataTask& task, const Column& column) {
  const std::optional<std::string>& unit = column.format.unit;
  const bool isSent = !task.columns && column.type == ColumnType::number && unit && data::isUnit(*unit);
  return isSent ? unit : std::nullopt;
}

/// The declared inputs and target by their keys.
std::map<std::string, const data::DeclaredColumn*> declaredByKey(const DataTask& task) {
  std::map<std::string, const data::DeclaredColumn*> columns;
  if (!task.columns) return columns;
  for (const data::DeclaredColumn& column : task.columns->inputs) columns[foldName(column.name)] = &column;
  columns[foldName(task.columns->target.name)] = &task.columns->target;
  return columns;
}

}  // namespace

Result<std::vector<int>> TableSurvey::start(const DataTask& task, data::Dataset& table,
                                            std::span<const std::string> ignore) {
  task_ = task;
  table_ = &table;
  warnings_.clear();
  offer_ = HG_TRY(offerOf(task, table, ignore, warnings_));
  HG_TRY(settleTarget(task, table.columns[offer_.target]));
  if (offer_.group && offer_.group != offer_.target)
    table.columns[*offer_.group] = data::asCategory(column(*offer_.group));
  HG_TRY(chooseRows());
  splitter_.emplace(examples(), data::SplitOptions{.stability = stabilityFor(task)});
  return offered();
}

std::vector<int> TableSurvey::offered() const {
  std::vector<int> positions = offer_.inputs;
  positions.push_back(offer_.target);
  return positions;
}

Result<> TableSurvey::chooseRows() {
  const Column& target = column(offer_.target);
  HG_TRY(data::noteMissingAnswers(target, table_->sourceRows, warnings_));
  rows_ = data::allRows(table_->rows());
  std::erase_if(rows_, [&](int row) { return target.isMissing(row); });
  const std::optional<Labels> labels = task_.labels();
  if (!labels) return {};

  const data::Finder find = data::labelFinder(*labels);
  std::vector<bool> isKnown;
  std::vector<std::string> unknown;
  for (const std::string& level : target.levels) {
    isKnown.push_back(find(level).has_value());
    if (!isKnown.back()) unknown.push_back(level);
  }
  if (unknown.empty()) return {};
  std::erase_if(rows_, [&](int row) { return !isKnown[target.codes[row]]; });
  const std::string problem = cat("the target ", quote(target.name), " holds ", data::listNames(unknown),
                                  ", and the task's classes are ", data::listNames(*labels));
  if (rows_.empty()) return fail("invalidData", problem, "; spell them alike");
  warnings_.push_back({"unseenClass", cat(problem, "; those rows are left out"), target.name});
  return {};
}

data::Examples TableSurvey::examples() const {
  const Column& target = column(offer_.target);
  data::Examples all{.count = table_->rows(),
                     .rows = rows_,
                     .targetName = target.name,
                     .classes = target.codes,
                     .values = target.values,
                     .labels = target.levels};
  const auto add = [&](int position, Role role) {
    const Column& own = column(position);
    all.columns.push_back({own.name, role, own.values, own.codes, own.levels, own.type == ColumnType::date});
  };
  for (const int position : offer_.inputs) add(position, Role::input);
  add(offer_.target, Role::target);
  if (offer_.group && column(*offer_.group).isCoded()) add(*offer_.group, Role::group);
  if (task_.isPrivate) return all;
  for (const int position : offer_.identifiers) add(position, Role::identifier);
  for (const int position : offer_.ignored) {
    if (column(position).type == ColumnType::date) add(position, Role::ignored);
  }
  return all;
}

Result<Description> TableSurvey::describe() {
  std::vector<const Column*> identifiers;
  for (const int position : offer_.identifiers) identifiers.push_back(&column(position));
  if (offer_.group && column(*offer_.group).isCoded()) identifiers.push_back(&column(*offer_.group));
  const Census census(identifiers, rows_);
  const auto declared = declaredByKey(task_);

  Description description{std::vector<ColumnName>(), std::vector<CategoryNames>()};
  for (const int position : offered()) {
    const Column& own = column(position);
    description.columnNames->push_back({own.name, typeOf(own), unitOf(task_, own)});
    if (!own.isCoded() || (task_.columns && declared.at(foldName(own.name))->levels)) continue;
    if (position == offer_.target) {
      description.classNames = HG_TRY(nameClasses(own.levels, census.classHolders(own), sizeOf(rows_),
                                                  cat("the target ", quote(own.name)), warnings_));
    } else {
      description.categoryNames->push_back({own.name, census.commonCategories(own)});
    }
  }
  return description;
}

void TableSurvey::measure(std::span<const int> train, SiteSummary& summary) {
  const auto declared = declaredByKey(task_);
  for (const int position : offered()) {
    const Column& own = column(position);
    if (own.isCoded()) continue;
    const std::string key = foldName(own.name);
    const std::vector<double> values = data::take(own.values, train);
    const data::NumberStatistics statistics = siteStatisticsOf(values);
    summary.measures.push_back({key, own.name, position == offer_.target, unitOf(task_, own)});
    summary.figures.push_back(
        figuresOf(statistics, own.type == ColumnType::number ? std::span(values) : std::span<const double>()));
    if (task_.isPrivate) summary.figures.back().bounded = boundedSums(values, *declared.at(key)->range());
    if (const std::vector<int> wild = data::wildRows(own, rows_, statistics.fence);
        !wild.empty() && task_.takesVote()) {
      warnings_.push_back(
          data::wildCellsWarning(own, wild, table_->sourceRows, "they are left out of this site's statistics"));
    }
  }
}

std::vector<DataWarning> TableSurvey::toldOf(std::vector<DataWarning> reading,
                                             std::span<const DataWarning> splitting) const {
  std::set<std::string> told;
  for (const int position : offered()) told.insert(column(position).name);
  for (const int position : offer_.identifiers) told.insert(column(position).name);
  for (const int position : offer_.ignored) told.erase(column(position).name);
  // The reader's warning of an identifier says less than the splitter's.
  std::erase_if(reading, [&](const DataWarning& warning) {
    const auto isSame = [&](const DataWarning& other) {
      return other.code == warning.code && other.subject == warning.subject;
    };
    return std::ranges::any_of(splitting, isSame);
  });
  reading.append_range(splitting);
  std::erase_if(reading,
                [&](const DataWarning& warning) { return warning.subject && !told.contains(*warning.subject); });
  return reading;
}

Result<Surveyed> TableSurvey::finish(double share, std::vector<DataWarning> reading) {
  data::Split split = HG_TRY(splitter_->split({.test = share, .isOptional = true}));
  const data::SplitReport report = splitter_->report();
  SiteSummary summary{sizeOf(split.train), sizeOf(split.test), HG_TRY(describe())};
  measure(split.train, summary);
  std::vector<DataWarning> warnings = toldOf(std::move(reading), report.warnings);
  warnings.append_range(warnings_);
  return Surveyed{std::move(summary), std::move(split.train), std::move(split.test), report.choice,
                  std::move(warnings)};
}

}  // namespace hg::sites
