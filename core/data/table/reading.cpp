#include "data/table/reading.h"

#include "base/suggest.h"

namespace hg::sheet {

std::string placeOf(const ColumnReading& plan, const Evidence& evidence, const RawTable& table) {
  return cat("row ", table.rowNumbers[evidence.row], ", column ", quote(plan.column->name), ": ",
             quote(withoutMark(evidence.cell)));
}

void warnAt(RawTable& table, std::string_view code, const ColumnReading& plan, const Evidence& evidence,
            std::string_view what) {
  const std::string message = cat(placeOf(plan, evidence, table), " ", what);
  table.warnings.push_back(warning(code, message, table.rowNumbers[evidence.row], plan.name()));
}

void warnOf(RawTable& table, std::string_view code, const ColumnReading& plan, std::string_view what) {
  table.warnings.push_back(warning(code, cat("column \"", plan.name(), "\"", what), 0, plan.name()));
}

}  // namespace hg::sheet
