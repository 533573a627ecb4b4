#include "federated/sites/messages.h"

#include <algorithm>

#include "data/pipeline/names.h"
#include "federated/sites/agreement.h"
#include "federated/sites/disclosure.h"

namespace hg::sites {
namespace {

/// More than the channels and answers of any arrays.
constexpr int kMostKeys = 1 << 14;
constexpr int kLongestUnit = 16;

Result<> checkNames(std::span<const std::string> names, std::string (*fold)(std::string_view), const Place& place) {
  if (std::ranges::all_of(names, data::isName)) return data::checkDistinct(names, fold, place);
  return place.refuse("a name is blank, or has over ", data::kLongestName, " letters");
}

Result<> checkPart(const char* name, bool isGiven, bool isWanted, const Place& place) {
  if (isGiven == isWanted) return {};
  return isGiven ? place.refuse("this task takes no ", name) : place.refuse("it lacks its ", name);
}

template <class Message>
Result<Message> readVersioned(const Json& json, const char* what, int latest) {
  const Json& version = json["version"];
  if (version.isNumber() && (version.number() < 1 || version.number() > latest)) {
    return fail("unsupportedVersion", "the coordinator's ", what, " is from a later homegrad; update homegrad");
  }
  return readAs<Message>(json, {cat("the coordinator's ", what, " is malformed"), "invalidMessage"});
}

}  // namespace

void ColumnName::declare(Fields& f) {
  f.requireAll();
  f.add("name", name);
  f.add("type", type).oneOf(data::kDeclaredTypes);
  f.add("unit", unit)
      .length(1, kLongestUnit)
      .help("The unit that its numbers are written with, if homegrad can convert that.");
}

void CategoryNames::declare(Fields& f) {
  f.requireAll();
  f.add("column", column);
  f.add("names", names).length(0, kMostLevels);
}

void ExampleForm::declare(Fields& f) {
  f.requireAll();
  f.add("shape", shape);
  f.add("pixels", pixels);
  f.add("outputs", outputs).range(1, kMostLabels);
}

Result<> ExampleForm::check(const Place& place) const {
  if (!isExampleShape(shape)) return place.mustBe("shape", "the shape of one example", shape);
  return {};
}

void Description::declare(Fields& f) {
  f.title("Description", "All the names that a site sends.");
  f.add("columnNames", columnNames).length(0, data::kMostDeclaredColumns).help("The target is among them.");
  f.add("categoryNames", categoryNames).length(0, data::kMostDeclaredColumns);
  f.add("classNames", classNames).length(0, kMostLabels);
  f.add("shape", shape).help("Of one example. `outputs` counts the numbers in an answer.");
}

Result<Description> readDescription(const DataTask& task, std::string_view json) {
  const Place place{"a site's description", "invalidMessage"};
  const Result<Json> parsed = Json::parse(json);
  if (!parsed) return place.refuse(parsed.error().message());
  Description description = HG_TRY(readAs<Description>(*parsed, place));
  const auto& [columnNames, categoryNames, classNames, shape] = description;
  const DescribedParts parts = describedParts(task);
  HG_TRY(checkPart("columnNames", columnNames.has_value(), parts.columnNames, place));
  HG_TRY(checkPart("categoryNames", categoryNames.has_value(), parts.categoryNames, place));
  HG_TRY(checkPart("shape", shape.has_value(), parts.shape, place));
  // Where the task leaves it open, a site whose answers are amounts has no classes.
  if (classNames || task.wantsClasses())
    HG_TRY(checkPart("classNames", classNames.has_value(), parts.classNames, place));

  std::vector<std::string> columns;
  for (const ColumnName& column : listOf(columnNames)) columns.push_back(column.name);
  HG_TRY(checkNames(columns, data::foldName, place));
  columns.clear();
  for (const CategoryNames& category : listOf(categoryNames)) {
    columns.push_back(category.column);
    HG_TRY(checkNames(category.names, data::foldLabel, place));
  }
  HG_TRY(checkNames(columns, data::foldName, place));
  HG_TRY(checkNames(listOf(classNames), data::foldLabel, place));
  return description;
}

Result<> MeasureVotes::read(const Json& json, std::string_view name, const Place& place) {
  if (!json.isArray() || json.items().size() != 2 || !json.items()[0].isString()) {
    return place.mustBe(name, "a key and its votes", json);
  }
  key = json.items()[0].string();
  return readJson(json.items()[1], tally, place);
}

Json MeasureVotes::write() const { return std::vector<Json>{key, writeJson(tally)}; }

void MeasureUnit::declare(Fields& f) {
  f.requireAll();
  f.add("key", key);
  f.add("unit", unit);
}

Units unitsIn(std::span<const MeasureVotes> votes) {
  Units units;
  for (const auto& [key, tally] : votes) {
    if (tally.unit) units.push_back({key, *tally.unit});
  }
  return units;
}

std::optional<std::string> unitOf(std::span<const MeasureUnit> units, std::string_view key) {
  const auto found = std::ranges::find(units, key, &MeasureUnit::key);
  return found == units.end() ? std::nullopt : std::optional(found->unit);
}

void Outline::declare(Fields& f) {
  f.title("Outline", "What the sites' descriptions come to.");
  f.add("version", version).required();
  f.add("labels", labels).help("None for a regression.");
  f.add("columns", columns).length(0, data::kMostDeclaredColumns).typeScript("object[]").help("A table's inputs.");
  f.add("shape", shape);
  f.add("units", units).length(0, kMostKeys).help("What to vote in. The votes then name it.");
  f.add("ballot", ballot)
      .length(0, kMostKeys)
      .help("Asks for a vote on the measures with these keys, in place of statistics.");
  f.add("votes", votes).length(0, kMostKeys).help("What a site judges its units by, before it sends statistics.");
  f.add("withheld", withheld)
      .length(0, kMostKeys)
      .help("The measures that too few sites have for a secure sum. All send zeros for them.");
  f.add("warnings", warnings);
}

Result<Outline> readOutline(const DataTask& task, const Json& json) {
  Outline outline = HG_TRY(readVersioned<Outline>(json, "outline", kOutlineWithSigns));
  if (outline.ballot && !task.takesVote()) {
    return fail("invalidMessage", "the coordinator's outline is malformed: this task takes no vote");
  }
  return outline;
}

void TrainingPlan::declare(Fields& f) {
  f.title("TrainingPlan", "`createModel(plan.spec, { labels, preprocessing })` makes the shared model.");
  f.add("version", version).required();
  f.add("spec", spec).required().typeScript("GraphSpec");
  f.add("fit", fit)
      .required()
      .typeScript("Required<Pick<FitOptions, 'epochs' | 'batchSize' | 'optimizer'>> & Pick<FitOptions, 'clipNorm'>")
      .help("The defaults for this data, with the task's own `fit` laid over them.");
  f.add("labels", labels);
  f.add("preprocessing", preprocessing).typeScript("Preprocessing");
  f.add("votes", votes).length(0, kMostKeys).help("What a site that comes later judges its units by.");
  f.add("warnings", warnings).help("For the organiser.");
}

Result<TrainingPlan> readPlan(const DataTask& task, const Json& json) {
  TrainingPlan plan = HG_TRY(readVersioned<TrainingPlan>(json, "plan", 1));
  const std::string kind = plan.preprocessing ? (*plan.preprocessing)["kind"].string() : nameOf(Kind::tensors);
  if (kind == nameOf(task.data.kind) && std::ranges::all_of(listOf(plan.labels), data::isName)) return plan;
  return fail("invalidMessage", "the coordinator's plan is malformed");
}

}  // namespace hg::sites
