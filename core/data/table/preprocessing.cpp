#include "data/table/preprocessing.h"

#include <algorithm>
#include <chrono>

#include "base/shape.h"

namespace hg::table {
namespace {

using data::ColumnType;

/// A type of column that can be an input, by its position in data::ColumnType.
constexpr std::array kInputTypes{"number", "category", "date"};

/// Nothing for a time that is not in the years 1 to 9999.
std::optional<int> yearOf(double time) {
  const double days = std::floor(time / kPeriods[0]);
  if (!(days >= -719'162 && days <= 2'932'896)) return {};
  return int{std::chrono::year_month_day{std::chrono::sys_days{std::chrono::days{static_cast<int>(days)}}}.year()};
}

data::Interval within(const data::NumberTransform& transform, double deviations) {
  return {transform.mean - (deviations * transform.scale), transform.mean + (deviations * transform.scale)};
}

data::Interval likelyRange(const data::NumberTransform& transform) {
  const auto [low, high] = within(transform, 3);
  const auto [least, most] = transform.range.value_or(data::Interval{low, high});
  return {std::clamp(low, least, most), std::clamp(high, least, most)};
}

/// Where a column's numbers lie tells 2,125 from 2.125 in a later file. Where no rows have shown it, the scale does.
void deriveFormatRanges(Preprocessing& preprocessing) {
  std::vector<data::SchemaColumn>& columns = preprocessing.schema.columns;
  const auto tell = [](data::SchemaColumn& column, const data::NumberTransform& transform) {
    if (column.type == ColumnType::number && !column.format.range) column.format.range = likelyRange(transform);
  };
  for (size_t i = 0; i < preprocessing.inputs.size(); ++i) tell(columns[i], preprocessing.inputs[i].transform);
  if (preprocessing.target && preprocessing.target->transform) tell(columns.back(), *preprocessing.target->transform);
}

/// Version 1 knew no units. Where it fitted nothing, it also read every percent sign as a hundredth.
void migrateFormats(Preprocessing& preprocessing) {
  if (!preprocessing.isDeclared && !preprocessing.baselines["blank"].boolean()) deriveFormatRanges(preprocessing);
  for (data::SchemaColumn& column : preprocessing.schema.columns) {
    if (column.type == ColumnType::number && column.format.strays.value_or(false)) column.format.figuresOnly = true;
  }
}

Json blankBaselines(int classes) {
  const std::vector<double> trivial(std::max(classes, 1), classes > 0 ? 1.0 / classes : 0);
  return Json::object({{"task", classes > 0 ? "classes" : "values"}, {"trivial", trivial}, {"blank", true}});
}

}  // namespace

int Input::width() const {
  return (isCategory() ? sizeOf(levels) : 1 + (2 * sizeOf(periods))) + (flagsMissing ? 1 : 0);
}

void Input::declare(Fields& f) {
  f.add("name", name).required();
  f.tag("type", type, kInputTypes);
  f.add("flagsMissing", flagsMissing).required();
  if (isCategory()) {
    f.add("levels", levels).length(1).required();
    f.add("shares", shares).range(0, 1);
  } else {
    f.add("fill", fill).required();
    transform.declare(f);
    f.add("periods", periods).range(1).required();
    f.add("deciles", deciles).length(1);
  }
  f.add("missingShare", missingShare).range(0, 1);
}

Result<> Input::check(const Place& place) const {
  if (shares && shares->size() != levels.size()) return place.refuse("each level must have one share");
  return transform.check(place);
}

Input numberInput(std::string name, ColumnType type, const data::NumberTransform& transform, bool flagsMissing) {
  Input input{std::move(name), type, flagsMissing, transform, transform.mean};
  if (type != ColumnType::date) return input;
  input.transform.fence.reset();
  for (const double period : kPeriods) {
    if (4 * transform.scale >= period) input.periods.push_back(period);
  }
  return input;
}

Input categoryInput(std::string name, std::vector<std::string> levels) {
  return {.name = std::move(name), .type = ColumnType::category, .levels = std::move(levels)};
}

Result<> TargetRule::read(const Json& json, std::string_view key, const Place& place) {
  if (!json["name"].isString()) return place.mustBe(key, "an object with a name", json);
  name = json["name"].string();
  if (json["scale"].isNull()) return {};
  Json rest = Json::object();
  for (const std::string& member : json.keys()) {
    if (member != "name") rest.append(member, json[member]);
  }
  return readJson(rest, transform.emplace(), place);
}

Json TargetRule::write() const {
  Json json = Json::object({{"name", name}});
  const Json rest = transform ? writeJson(*transform) : Json();
  for (const std::string& member : rest.keys()) json.append(member, rest[member]);
  return json;
}

int Preprocessing::width() const {
  int width = 0;
  for (const Input& input : inputs) width += input.width();
  return width;
}

Json Preprocessing::write() const {
  Json json = Json::object({{"kind", "table"}, {"version", kPreprocessingVersion}});
  json.append("schema", writeJson(schema));
  json.append("inputs", writeJson(inputs));
  if (target) json.append("target", target->write());
  if (rows) json.append("rows", *rows);
  if (!baselines.isNull()) json.append("baselines", baselines);
  if (isDeclared) json.append("declared", true);
  return json;
}

Result<Preprocessing> readPreprocessing(const Json& stored) {
  const double version = stored["version"].number();
  if (version > kPreprocessingVersion) {
    return fail("unsupportedVersion", "the model reads tables in a way that a later release added; update homegrad");
  }
  const Place place{"the model's preprocessing is damaged, so train it again", "invalidFile"};
  Preprocessing read;
  // A schema's own errors are those of an option.
  if (const Result<> schema = readJson(stored["schema"], read.schema, place); !schema) {
    return place.refuse(schema.error().message());
  }
  HG_TRY(readJson(stored["inputs"], read.inputs, place));
  if (!stored["target"].isNull()) HG_TRY(read.target.emplace().read(stored["target"], "target", place));
  if (stored["rows"].isNumber()) read.rows = stored["rows"].integer();
  read.baselines = stored["baselines"];
  read.isDeclared = stored["declared"].boolean();

  if (read.inputs.empty()) return place.refuse("it names no columns");
  bool doesFit = read.schema.columns.size() == read.inputs.size() + (read.target ? 1 : 0);
  for (size_t i = 0; doesFit && i < read.inputs.size(); ++i)
    doesFit = read.schema.columns[i].type == read.inputs[i].type;
  if (!doesFit) return place.refuse("its schema does not list its inputs and its target");
  if (version < 2) migrateFormats(read);
  return read;
}

data::SchemaColumn givenColumn(std::string name, ColumnType type, const std::vector<std::string>& levels,
                               const std::optional<data::Interval>& dates) {
  data::SchemaColumn column{std::move(name), type};
  if (!levels.empty()) column.format.notMissing = column.levels = levels;
  if (type != ColumnType::date) return column;
  const std::optional<int> first = dates ? yearOf((*dates)[0]) : std::nullopt;
  const std::optional<int> last = dates ? yearOf((*dates)[1]) : std::nullopt;
  column.format.years.isOpen = !first || !last;
  if (first && last) column.format.years.span = {*first, *last};
  return column;
}

Preprocessing givenPreprocessing(std::vector<Input> inputs, TargetRule target, const std::vector<std::string>& labels) {
  data::TableSchema schema;
  for (const Input& input : inputs) {
    schema.columns.push_back(givenColumn(input.name, input.type, input.levels, within(input.transform, 2)));
  }
  const ColumnType type = target.transform ? ColumnType::number : ColumnType::category;
  schema.columns.push_back(givenColumn(target.name, type, labels, {}));
  Preprocessing given{std::move(schema), std::move(inputs), std::move(target), {}, blankBaselines(sizeOf(labels))};
  deriveFormatRanges(given);
  return given;
}

}  // namespace hg::table
