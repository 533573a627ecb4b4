#include "data/table/declaration.h"

#include <algorithm>
#include <unordered_set>

#include "base/suggest.h"
#include "data/pipeline/names.h"

namespace hg::table {
namespace {

using data::DeclaredColumn;

std::optional<data::Interval> rangeOf(const DeclaredColumn& column) {
  const std::optional<data::DeclaredRange> range = column.range();
  return range ? std::optional(data::Interval{range->least, range->most}) : std::nullopt;
}

std::vector<std::string> levelsOf(const DeclaredColumn& column) {
  return column.levels ? column.levels->names : std::vector<std::string>();
}

}  // namespace

data::ColumnType columnTypeOf(data::DeclaredType type) {
  if (type == data::DeclaredType::category) return data::ColumnType::category;
  return type == data::DeclaredType::date ? data::ColumnType::date : data::ColumnType::number;
}

void declareFormat(data::SchemaColumn& column, const DeclaredColumn& declared) {
  if (column.type != data::ColumnType::number || !declared.range()) return;
  column.format.declared = true;
  column.format.range = rangeOf(declared);
}

data::TableSchema lenientSchema(std::span<const DeclaredColumn> columns, std::span<const std::string> needed,
                                std::span<const std::string> others) {
  data::TableSchema schema{.keepIds = true};
  std::unordered_set<std::string> listed;
  for (const DeclaredColumn& column : columns) {
    listed.insert(data::foldName(column.name));
    schema.columns.push_back(givenColumn(column.name, columnTypeOf(column.type), levelsOf(column), rangeOf(column)));
    schema.columns.back().format.strays = true;
    declareFormat(schema.columns.back(), column);
  }
  for (const std::string& name : others) {
    if (listed.insert(data::foldName(name)).second) schema.columns.push_back({name, data::ColumnType::id});
  }
  for (data::SchemaColumn& column : schema.columns) column.optional = !std::ranges::contains(needed, column.name);
  return schema;
}

Preprocessing declaredPreprocessing(const data::DeclaredParts& parts) {
  std::vector<Input> inputs;
  for (const DeclaredColumn& column : parts.inputs) {
    const std::optional<data::Interval> range = rangeOf(column);
    inputs.push_back(
        range ? numberInput(column.name, columnTypeOf(column.type), data::NumberTransform::declared(*range), true)
              : categoryInput(column.name, levelsOf(column)));
  }
  TargetRule target{parts.target.name};
  if (const auto range = rangeOf(parts.target)) target.transform = data::TargetTransform::declared(*range);
  Preprocessing preprocessing = givenPreprocessing(std::move(inputs), std::move(target), levelsOf(parts.target));
  preprocessing.isDeclared = true;
  for (size_t i = 0; i < parts.inputs.size(); ++i) declareFormat(preprocessing.schema.columns[i], parts.inputs[i]);
  declareFormat(preprocessing.schema.columns.back(), parts.target);
  return preprocessing;
}

void noteUndeclared(const data::Column& column, const DeclaredColumn& declared, std::vector<DataWarning>& warnings) {
  const std::optional<data::DeclaredRange> range = declared.range();
  if (!range) return;
  const auto note = [&](const char* code, const std::string& what) {
    warnings.push_back({code, cat("column ", quote(column.name), " ", what), column.name});
  };
  const auto outside =
      std::ranges::count_if(column.values, [&](double value) { return value < range->least || value > range->most; });
  if (outside > 0) note("outsideRange", cat("is outside its declared range in ", data::rowsText(outside)));
  data::SchemaColumn later{column.name, column.type};
  declareFormat(later, declared);
  if (column.format.conventions.percent == data::Percent::ignore && !later.format.isOutOfHundred()) {
    note("ignoredPercent", "has 12% as 12; give new rows the same option percent");
  }
}

}  // namespace hg::table
