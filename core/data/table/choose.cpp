#include "data/table/choose.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/shape.h"
#include "data/pipeline/names.h"
#include "data/table/numbers.h"

namespace hg::sheet {
namespace {

std::vector<std::string_view> cellsOf(const RawColumn& column) {
  std::vector<std::string_view> cells;
  for (size_t block = 0; block < column.cells.blockCount(); ++block) {
    column.cells.forEachIn(block, [&](std::string_view cell) { cells.push_back(cell); });
  }
  return cells;
}

/// Fills a column's empty cells from another's, whose numbers get `unit`. It does nothing if a row has both.
bool fillFrom(RawColumn& column, const RawColumn& other, std::string_view unit) {
  const std::vector<std::string_view> own = cellsOf(column);
  const std::vector<std::string_view> more = cellsOf(other);
  Cells merged;
  for (size_t row = 0; row < own.size(); ++row) {
    if (!own[row].empty() && !more[row].empty()) return false;
    const bool needsUnit = !unit.empty() && (parseNumber(more[row], '.') || parseNumber(more[row], ','));
    merged.add(needsUnit ? cat(more[row], " ", unit) : own[row].empty() ? more[row] : own[row]);
  }
  column.cells = std::move(merged);
  return true;
}

ColumnReading planOf(RawColumn& column, const CellOptions& options) {
  ColumnReading plan{.column = &column, .rules = options.rules};
  plan.timeHeading = timeHeadingOf(column.name);
  return plan;
}

ColumnReading planOf(RawColumn& column, const data::SchemaColumn& wanted, const CellOptions& options) {
  ColumnReading plan = planOf(column, options);
  plan.wanted = &wanted;
  plan.type = wanted.type;
  if (wanted.format.notMissing) plan.rules.notMissing.append_range(*wanted.format.notMissing);
  for (const double sentinel : wanted.format.sentinels.value_or(std::vector<double>{})) {
    const auto spellsIt = [&](const std::string& spelling) { return parsePlain(spelling) == sentinel; };
    if (std::ranges::none_of(plan.rules.notMissing, spellsIt)) plan.survey.sentinels.push_back(sentinel);
  }
  return plan;
}

/// Finds "mass (kg)" for the model's "mass (g)", among the columns that no name has taken.
class UnitFinder {
 public:
  UnitFinder(RawTable& table, std::vector<bool>& isTaken)
      : table_(table), isTaken_(isTaken), hasOthers_(std::ranges::contains(isTaken, false)) {}

  /// Among records, the rows that use yet another unit's key join the column that is found.
  std::optional<int> find(const data::SchemaColumn& wanted, std::optional<int> named, bool hasRecords) {
    if (wanted.type != Type::number || (named && (!hasRecords || !hasOthers_))) return named;
    const auto [stem, ownUnit] = data::unitInName(wanted.name);
    const std::string unit = wanted.format.conventions.percent ? "%" : wanted.format.unit.value_or(ownUnit);
    std::optional<int> found = named;
    std::optional<int> misfit;
    for (const int position : withStem(stem)) {
      if (isTaken_[position]) continue;
      const RawColumn& column = table_.columns[position];
      const std::string otherUnit = data::unitInName(column.name).unit;
      if (!data::conversion(otherUnit, unit)) {
        misfit = position;
      } else if (!found) {
        found = position;
      } else if (hasRecords) {
        isTaken_[position] = fillFrom(table_.columns[*found], column, otherUnit);
      }
    }
    // One whose header does not fit may have units in its cells, and is otherwise refused by its unit.
    return found || unit.empty() ? found : misfit;
  }

 private:
  std::vector<int> withStem(std::string_view stem) {
    if (stems_.empty()) {
      for (int i = 0; i < sizeOf(table_.columns); ++i) {
        if (!isTaken_[i]) stems_[data::foldName(data::unitInName(table_.columns[i].name).stem)].push_back(i);
      }
      stems_[""].clear();
    }
    return stems_[data::foldName(stem)];
  }

  RawTable& table_;
  std::vector<bool>& isTaken_;
  bool hasOthers_;
  std::unordered_map<std::string, std::vector<int>> stems_;
};

Result<std::vector<ColumnReading>> chooseWanted(RawTable& table, const CellOptions& options) {
  const std::vector<data::SchemaColumn>& columns = options.schema->columns;
  const data::Finder find = data::nameFinder(table.names());
  std::vector<std::optional<int>> positions;
  std::vector<bool> isTaken(table.columns.size());
  for (const data::SchemaColumn& wanted : columns) {
    if (const auto position = positions.emplace_back(find(wanted.name))) isTaken[*position] = true;
  }
  UnitFinder unitFinder(table, isTaken);
  for (size_t i = 0; i < columns.size(); ++i) {
    positions[i] = unitFinder.find(columns[i], positions[i], options.hasRecords());
    if (const auto position = positions[i]) isTaken[*position] = true;
  }

  std::vector<ColumnReading> plans;
  std::vector<std::string> absent;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (const auto position = positions[i]) {
      plans.push_back(planOf(table.columns[*position], columns[i], options));
    } else if (!columns[i].optional.value_or(false)) {
      absent.push_back(columns[i].name);
    }
  }
  if (!absent.empty()) {
    return fail("invalidData", "the model needs the column", absent.size() > 1 ? "s " : " ", data::listNames(absent),
                ", but the table has ", data::listNames(table.names()), "; leave unknown values empty");
  }
  if (!options.schema->keepIds.value_or(false)) return plans;
  std::vector<std::optional<Type>> types(isTaken.size());
  for (const auto& [name, type] : options.types) {
    if (const auto position = find(name)) types[*position] = type;
  }
  for (size_t i = 0; i < isTaken.size(); ++i) {
    if (isTaken[i]) continue;
    ColumnReading& plan = plans.emplace_back(planOf(table.columns[i], options));
    plan.type = types[i];
    plan.isOnlyForId = true;
  }
  return plans;
}

}  // namespace

void CellOptions::declare(Fields& f) {
  facts.options.declare(f);
  f.add("firstYear", facts.firstYear);
  f.add("separator", facts.separator).byDefault("");
  f.add("thisYear", facts.thisYear).required();
  f.add("schema", schema);
  f.add("types", types).oneOf(data::kColumnTypeNames).byDefault(Json::object());
  f.add("missing", rules.missing);
  f.add("notMissing", rules.notMissing);
  f.add("matchCase", matchCase).byDefault(false);
  f.add("format", format).byDefault("");
}

Result<std::vector<ColumnReading>> chooseColumns(RawTable& table, const CellOptions& options) {
  if (options.schema) return chooseWanted(table, options);
  std::vector<ColumnReading> plans;
  for (RawColumn& column : table.columns) {
    ColumnReading& plan = plans.emplace_back(planOf(column, options));
    if (column.declared == Declared::category) plan.type = Type::category;
    if (column.declared == Declared::percent || column.declared == Declared::duration) plan.type = Type::number;
  }
  const std::vector<std::string> names = table.names();
  const data::Finder find = data::nameFinder(names);
  for (const auto& [name, type] : options.types) {
    const auto position = find(name);
    if (!position) return data::unknownColumn(name, names, "types");
    plans[*position].type = type;
    plans[*position].isTypeGiven = true;
  }
  return plans;
}

}  // namespace hg::sheet
