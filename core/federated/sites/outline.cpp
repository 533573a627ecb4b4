#include "federated/sites/outline.h"

#include <algorithm>
#include <map>
#include <set>

#include "data/pipeline/names.h"
#include "federated/sites/agreement.h"
#include "federated/sites/disclosure.h"

namespace hg::sites {
namespace {

using data::DeclaredColumn;
using data::foldLabel;
using data::foldName;

std::vector<SpelledName> spelled(std::span<const std::string> labels) {
  std::vector<SpelledName> names;
  for (const std::string& label : labels) names.push_back({foldLabel(label), label});
  return names;
}

Labels sorted(std::span<const SpelledName> names) {
  std::vector<std::string> keys;
  for (const SpelledName& name : names) keys.push_back(name.key);
  Labels labels;
  for (const int position : data::labelOrder(keys)) labels.push_back(names[position].text);
  return labels;
}

/// The inputs that a site has: the declared ones, or else those that it names.
std::vector<SiteColumn> columnsOf(const DataTask& task, const Description& description) {
  std::map<std::string, std::span<const std::string>> levels;
  for (const auto& [column, names] : listOf(description.categoryNames)) levels[foldName(column)] = names;
  std::set<std::string> unused;
  for (const std::string& name : task.unusedNames()) unused.insert(foldName(name));

  std::vector<SiteColumn> columns;
  const auto add = [&](const ColumnName& column, const std::optional<data::DeclaredLevels>& declared) {
    const std::string key = foldName(column.name);
    if (unused.contains(key)) return;
    columns.push_back({{key, column.name}, column.type, {}, column.unit});
    if (column.type == data::DeclaredType::category)
      columns.back().levels = spelled(declared ? declared->names : levels[key]);
  };
  for (const ColumnName& column : listOf(description.columnNames)) add(column, std::nullopt);
  if (!task.columns) return columns;
  for (const DeclaredColumn& column : task.columns->inputs) add({column.name, column.type}, column.levels);
  return columns;
}

SiteAccount accountOf(const DataTask& task, const Description& description) {
  SiteAccount account{.columns = columnsOf(task, description)};
  if (const auto& form = description.shape) {
    account.form = {cat(elementCount(form->shape), form->pixels ? ",true," : ",false,", form->outputs),
                    writeJson(*form).dump()};
  }
  if (const auto labels = description.classNames ? description.classNames : task.labels())
    account.labels = spelled(*labels);
  return account;
}

/// Numbered classes that the first sites happen to lack still have their outputs in the task's spec.
Labels completed(const Labels& labels, const DataTask& task) {
  Labels numbers;
  for (int i = 0; i < std::min(task.outputs().value_or(0), kMostLabels); ++i) numbers.push_back(cat(i));
  const auto isNumbered = [&](const std::string& label) { return std::ranges::contains(numbers, label); };
  return std::ranges::all_of(labels, isNumbered) ? numbers : labels;
}

/// Where the classes of several sites just fill the task's spec, one site's own must not hold up the rest.
Labels fitted(const Labels& labels, const DataTask& task, std::span<const Description> all,
              std::vector<DataWarning>& warnings) {
  const std::optional<int> outputs = task.outputs();
  if (!outputs || sizeOf(labels) <= *outputs) return labels;
  std::map<std::string, int> sites;
  for (const Description& description : all) {
    for (const std::string& name : listOf(description.classNames)) ++sites[foldLabel(name)];
  }
  Labels shared = labels;
  std::erase_if(shared, [&](const std::string& label) { return sites[foldLabel(label)] < 2; });
  if (sizeOf(shared) != *outputs) return labels;
  warnings.push_back({"oddClasses", cat("the task's spec has ", *outputs,
                                        " outputs, so the classes that only one site names are left out")});
  return shared;
}

Result<> checkLabels(const DataTask& task, const Labels& labels) {
  // After a secure sum it would be too late to go on without a site.
  if (labels.size() >= 2) return checkOutputs(task, labels);
  return fail(
      "invalidData", "the sites have ", labels.empty() ? "no class" : cat("only the class ", quote(labels[0])),
      " with the ", kFewestForClass,
      " examples at one site that it takes to be named; wait for another site, or declare the classes in the task");
}

/// In the order of their keys. A declared column stays as it is, unless it lacks its levels.
std::vector<DeclaredColumn> inputsOf(const DataTask& task, std::span<const SiteColumn> agreed) {
  std::map<std::string, DeclaredColumn> inputs;
  for (const SiteColumn& column : agreed) {
    DeclaredColumn& input = inputs[column.name.key] = {column.name.text, column.type};
    if (input.isCategory()) input.levels = {sorted(column.levels)};
  }
  for (const DeclaredColumn& declared : task.columns ? task.columns->inputs : std::vector<DeclaredColumn>()) {
    const auto input = inputs.find(foldName(declared.name));
    if (input != inputs.end() && declared.isWhole()) input->second = declared;
  }
  std::vector<DeclaredColumn> columns;
  for (auto& [key, input] : inputs) columns.push_back(std::move(input));
  return columns;
}

/// The unit of a regression's target, by the same vote as an input's.
std::optional<std::string> targetUnit(const DataTask& task, std::span<const Description> descriptions) {
  const std::string key = foldName(task.data.target);
  std::vector<std::optional<std::string>> written;
  for (const Description& description : descriptions) {
    for (const ColumnName& column : listOf(description.columnNames)) {
      if (foldName(column.name) == key) written.push_back(column.unit);
    }
  }
  return agreeUnit(written);
}

Result<> addColumns(const DataTask& task, std::span<const Description> descriptions, std::vector<SiteColumn> agreed,
                    Outline& outline) {
  if (agreed.empty()) {
    return fail("invalidData", "the sites share no column to predict ", quote(task.data.target), " from",
                causesIn(outline.warnings));
  }
  agreed.resize(std::min(sizeOf(agreed), data::kMostDeclaredColumns));
  outline.columns = inputsOf(task, agreed);
  Units units;
  for (const SiteColumn& column : agreed) {
    if (column.unit) units.push_back({column.name.key, *column.unit});
  }
  if (const auto unit = targetUnit(task, descriptions); unit && !outline.labels)
    units.push_back({foldName(task.data.target), *unit});
  if (!units.empty()) outline.units = units;
  return {};
}

}  // namespace

std::string causesIn(std::span<const DataWarning> warnings) {
  std::string causes;
  for (const DataWarning& warning : warnings) causes += cat("; ", warning.message);
  return causes;
}

std::optional<Outline> declaredOutline(const DataTask& task) {
  if (!describedParts(task).isEmpty()) return {};
  Outline outline{.labels = task.labels()};
  if (task.columns) outline.columns = task.columns->inputs;
  if (task.data.kind == Kind::arrays) {
    outline.shape = {task.shape().value_or(Shape()), !task.data.range, outline.labels ? 1 : task.outputs().value_or(1)};
  }
  return outline;
}

Result<Outline> agreeOutline(const DataTask& task, std::span<const Description> descriptions) {
  std::vector<SiteAccount> accounts;
  for (const Description& description : descriptions) accounts.push_back(accountOf(task, description));
  auto [agreed, warnings] = HG_TRY(agree(std::move(accounts), task.isSecure ? kFewestSummed : 1));
  Outline outline{.labels = task.labels(), .warnings = std::move(warnings)};
  if (!outline.labels && agreed.labels) {
    outline.labels = fitted(completed(sorted(*agreed.labels), task), task, descriptions, outline.warnings);
  }
  if (outline.labels) HG_TRY(checkLabels(task, *outline.labels));
  if (task.data.kind == Kind::table) HG_TRY(addColumns(task, descriptions, std::move(agreed.columns), outline));
  for (const Description& description : descriptions) {
    if (description.shape && writeJson(*description.shape).dump() == agreed.form.text)
      outline.shape = description.shape;
  }
  return outline;
}

Result<> checkOutputs(const DataTask& task, const std::optional<Labels>& labels, int amounts) {
  const int needed = labels ? sizeOf(*labels) : amounts;
  const int outputs = task.outputs().value_or(needed);
  if (outputs == needed) return {};
  return fail("invalidData", "the task's spec has ", outputs, " outputs, but the sites have ",
              labels ? cat("the ", needed, " classes ", data::listNames(*labels)) : cat(needed, " to predict"));
}

}  // namespace hg::sites
