#include "federated/sites/offer.h"

#include <algorithm>
#include <set>

#include "data/pipeline/names.h"

namespace hg::sites {
namespace {

using data::ColumnType;
using data::foldName;
using Keys = std::set<std::string>;

DataWarning warningOf(const char* code, const std::string& name, std::string_view what) {
  return {code, cat("column ", quote(name), " ", what), name};
}

/// A misspelling here would send what was meant to be kept.
Result<> checkIgnored(const DataTask& task, const data::Dataset& table, std::span<const std::string> ignore,
                      int target) {
  for (const std::string& name : ignore) {
    const auto isNamed = [key = foldName(name)](const data::DeclaredColumn& column) {
      return foldName(column.name) == key;
    };
    if (task.columns && std::ranges::any_of(task.columns->inputs, isNamed)) continue;
    if (HG_TRY(table.find(name, "ignore")) != target) continue;
    return fail("invalidOption", "ignore names ", quote(name), ", which the task predicts and so must use");
  }
  return {};
}

std::vector<int> declaredInputs(std::span<const data::DeclaredColumn> declared, const data::Finder& find,
                                const Keys& unused, std::vector<DataWarning>& warnings) {
  std::vector<int> inputs;
  for (const data::DeclaredColumn& wanted : declared) {
    if (const std::optional<int> position = find(wanted.name); position && !unused.contains(foldName(wanted.name))) {
      inputs.push_back(*position);
    } else {
      warnings.push_back(absentColumnWarning(wanted.name));
    }
  }
  return inputs;
}

/// Of two columns whose names fold alike, only the first can be used.
std::vector<int> suitableInputs(const data::Dataset& table, Keys taken, std::vector<DataWarning>& warnings) {
  std::vector<int> inputs;
  for (int i = 0; i < sizeOf(table.columns); ++i) {
    const data::Column& column = table.columns[i];
    if (column.type == ColumnType::id || column.countMissing() == table.rows()) continue;
    if (!taken.insert(foldName(column.name)).second) continue;
    if (column.type == ColumnType::text) {
      warnings.push_back(warningOf("unusedColumn", column.name, "is free text, which is neither used nor sent"));
    } else if (!data::isName(column.name)) {
      warnings.push_back(warningOf("unusedColumn", column.name,
                                   cat("has a name of over ", data::kLongestName, " letters, so it is not used")));
    } else {
      inputs.push_back(i);
    }
  }
  return inputs;
}

Result<> checkInputs(const DataTask& task, int count) {
  if (count >= data::kMostDeclaredColumns) {
    return fail("tooLarge", "the table has ", count + 1, " columns, and a site may have ", data::kMostDeclaredColumns,
                "; ignore some");
  }
  if (count > 0) return {};
  std::string needs = "a column of numbers, dates or categories";
  if (task.columns) {
    std::vector<std::string> names;
    for (const data::DeclaredColumn& column : task.columns->inputs) names.push_back(column.name);
    needs = cat("any of ", data::listNames(names));
  }
  return fail("invalidData", "the table has nothing to predict ", quote(task.data.target), " from; it needs ", needs);
}

}  // namespace

DataWarning absentColumnWarning(const std::string& name) {
  return warningOf("absentColumn", name, "is not here, so it counts as missing in every row");
}

Result<Offer> offerOf(const DataTask& task, const data::Dataset& table, std::span<const std::string> ignore,
                      std::vector<DataWarning>& warnings) {
  const std::vector<std::string> names = table.names();
  const data::Finder find = data::nameFinder(names);
  const std::optional<int> target = find(task.data.target);
  if (!target) {
    return fail("invalidData", "the task predicts the column ", quote(task.data.target), ", but the table has ",
                data::listNames(names));
  }
  HG_TRY(checkIgnored(task, table, ignore, *target));
  Keys unused;
  for (const std::string& name : task.unusedNames()) unused.insert(foldName(name));
  for (const std::string& name : ignore) unused.insert(foldName(name));

  Offer offer{.target = *target};
  offer.inputs = task.columns ? declaredInputs(task.columns->inputs, find, unused, warnings)
                              : suitableInputs(table, unused, warnings);
  HG_TRY(checkInputs(task, sizeOf(offer.inputs)));
  if (task.data.group) {
    offer.group = find(*task.data.group);
    if (!offer.group)
      warnings.push_back(warningOf("absentGroup", *task.data.group, "is not here, so it keeps no rows together"));
  }
  for (int i = 0; i < sizeOf(table.columns); ++i) {
    if (i == offer.target || i == offer.group) continue;
    const data::Column& column = table.columns[i];
    const bool isIgnored = unused.contains(foldName(column.name));
    // With declared columns, one that the site ignores is read as an id, whatever it holds.
    const bool isMerelyIgnored = isIgnored && task.columns && sizeOf(column.levels) < kFewestPeople;
    if (isIgnored) offer.ignored.push_back(i);
    if (column.type == ColumnType::id && !isMerelyIgnored) offer.identifiers.push_back(i);
  }
  return offer;
}

}  // namespace hg::sites
