#include "federated/sites/reading.h"

#include "data/pipeline/names.h"
#include "data/table/declaration.h"
#include "federated/sites/offer.h"

namespace hg::sites {

std::optional<data::TableSchema> declaredSchema(const DataTask& task, std::span<const std::string> ignore) {
  if (!task.columns) return {};
  std::vector<data::DeclaredColumn> columns = task.columns->inputs;
  columns.push_back(task.columns->target);
  std::vector<std::string> ids(std::from_range, ignore);
  if (task.data.group) ids.insert(ids.begin(), *task.data.group);
  return table::lenientSchema(columns, std::span(&task.columns->target.name, 1), ids);
}

Result<data::TableSchema> agreedSchema(data::TableSchema schema, std::span<const std::string> offered,
                                       std::vector<DataWarning>& warnings) {
  const std::span inputs = offered.first(offered.size() - 1);
  const data::Finder find = data::nameFinder(inputs);
  std::vector<std::string> absent;
  for (data::SchemaColumn& column : schema.columns) {
    column.format.strays = true;
    if (&column == &schema.columns.back() || find(column.name)) continue;
    column.optional = true;
    absent.push_back(column.name);
    warnings.push_back(absentColumnWarning(column.name));
  }
  if (absent.size() + 1 < schema.columns.size()) return schema;
  return fail("invalidData", "the federation learns from ", data::listNames(absent), ", but this table has ",
              data::listNames(inputs));
}

}  // namespace hg::sites
