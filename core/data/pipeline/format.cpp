#include "data/pipeline/format.h"

#include <algorithm>

namespace hg::data {

void Conventions::declare(Fields& f) {
  f.add("decimal", decimal).oneOf({".", ","});
  f.add("dateOrder", dateOrder).oneOf({"dmy", "mdy"});
  f.add("percent", percent).oneOf({"divide", "ignore"});
}

Result<> YearSpan::read(const Json& json, std::string_view name, const Place& place) {
  *this = {.isOpen = json.isNull()};
  if (isOpen) return {};
  const std::vector<Json>& ends = json.items();
  if (!json.isArray() || ends.size() != 2 || !ends[0].isNumber() || !ends[1].isNumber()) {
    return place.mustBe(name, "two years, or null", json);
  }
  span = {std::clamp(ends[0].integer(), 1, 9999), std::clamp(ends[1].integer(), 1, 9999)};
  return {};
}

Json YearSpan::write() const { return span ? Json(std::vector{span->front(), span->back()}) : Json(); }

int ColumnFormat::offsetAt(double time) const {
  if (!offsets || offsets->empty()) return offset.value_or(0);
  const auto next = std::ranges::upper_bound(*offsets, time, {}, [](const auto& change) { return change[0]; });
  return static_cast<int>((next == offsets->begin() ? *next : *(next - 1))[1]);
}

void ColumnFormat::declare(Fields& f) {
  constexpr int kDayMinutes = 24 * 60;
  f.place = {"a column's format in the schema", "invalidOption"};
  conventions.declare(f);
  const Field span = f.add("years", years);
  // Only a span that is open is written as null.
  if (years.isOpen) span.nullable();
  f.add("shortYears", shortYears);
  f.add("strays", strays);
  f.add("notMissing", notMissing);
  f.add("verbatim", verbatim);
  f.add("declared", declared);
  f.add("figuresOnly", figuresOnly);
  f.add("unit", unit);
  f.add("negativeCredits", negativeCredits);
  f.add("sentinels", sentinels);
  f.add("range", range);
  f.add("notation", notation)
      .oneOf({"h:mm:ss", "h:mm", "m:ss", "d", "yyyymm", "yyyymmdd", "yyyymmddhh", "yyyymmddhhmm", "yyyymmddhhmmss", "s",
              "ms", "us", "ns"});
  f.add("timeOfDay", timeOfDay);
  f.add("offset", offset).range(-kDayMinutes, kDayMinutes);
  f.add("offsets", offsets);
}

void SchemaColumn::declare(Fields& f) {
  f.place = {"a column of the schema", "invalidOption"};
  f.requireAll();
  f.add("name", name);
  f.add("type", type).oneOf(kColumnTypeNames);
  f.add("format", format);
  f.add("levels", levels);
  f.add("optional", optional);
}

void TableSchema::declare(Fields& f) {
  f.place = {"the schema", "invalidOption"};
  f.requireAll();
  f.add("version", version).range(1, 1).typeScript("1");
  f.add("columns", columns);
  f.add("missing", missing);
  f.add("notMissing", notMissing);
  f.add("matchCase", matchCase);
  f.add("keepIds", keepIds);
}

}  // namespace hg::data
