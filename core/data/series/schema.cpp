#include "data/series/schema.h"

namespace hg::series {

using data::ColumnType;

data::TableSchema schemaOf(const Series& series, data::TableSchema reading, std::span<const int> columns) {
  const auto add = [&](int source) -> data::SchemaColumn& {
    const data::Column& column = series.dataset->columns[source];
    data::SchemaColumn& added = reading.columns.emplace_back(column.name, column.type, column.format);
    added.format.offsets.reset();
    if (column.type == ColumnType::category) added.levels = column.levels;
    return added;
  };
  for (const int source : series.timeColumns) {
    if (data::SchemaColumn& time = add(source); time.type == ColumnType::id) time.type = ColumnType::number;
  }
  for (const int source : columns) add(source);
  for (const std::string& name : series.ordering.group.value_or(ColumnNames())) {
    reading.columns.push_back({name, ColumnType::category, {}, {}, true});
  }
  return reading;
}

}  // namespace hg::series
