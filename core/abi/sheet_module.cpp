// The sheet module: reads one table. Commands come in the order of dispatch(), and each does a short slice of work.
#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>
#include <variant>

#include "abi/abi.h"
#include "base/shape.h"
#include "data/table/convert.h"
#include "data/table/grid.h"
#include "data/table/typing.h"

namespace hg::abi {
namespace {

using namespace hg::sheet;

constexpr size_t kBlocksPerCall = 4;
/// This many words at the top of a column, and nothing else, save the survey of the rest.
constexpr int kWordsThatSettle = 20'000;

struct State {
  std::optional<Grid> grid;
  RawTable table;
  std::vector<ColumnReading> plans;
  /// The next block of the column that is being surveyed or converted.
  size_t block = 0;
  size_t bytesToStep = 0;
  bool hasFirstYear = false;
  std::variant<std::monostate, ValueConverter, LevelConverter> converter;
};

State& state() {
  static State instance;
  return instance;
}

std::vector<std::string> stringsOf(const Json& list) {
  std::vector<std::string> strings;
  for (const Json& item : list.items()) strings.push_back(item.string());
  return strings;
}

Convention choiceOf(const Json& name, std::string_view first) {
  if (!name.isString()) return Convention::open;
  return name.string() == first ? Convention::first : Convention::second;
}

Conventions conventionsOf(const Json& format) {
  return {choiceOf(format["decimal"], "."), choiceOf(format["dateOrder"], "dmy"),
          choiceOf(format["percent"], "divide")};
}

Json formatOf(const Conventions& conventions) {
  Json format = Json::object();
  const auto add = [&](const char* key, Convention choice, const char* first, const char* second) {
    if (choice != Convention::open) format.set(key, choice == Convention::first ? first : second);
  };
  add("decimal", conventions.decimal, ".", ",");
  add("dateOrder", conventions.order, "dmy", "mdy");
  add("percent", conventions.percent, "divide", "ignore");
  return format;
}

Message open(const Json& request) {
  using Shape = GridOptions::Shape;
  const std::string& shape = request["shape"].string();
  GridOptions options{.header = request["header"].integer(),
                      .skipLongRows = request["skipLongRows"].boolean(),
                      .keepFooter = request["keepFooter"].boolean(),
                      .expectedNames = stringsOf(request["expectedNames"])};
  if (shape != "text") options.shape = shape == "sheet" ? Shape::sheet : Shape::records;
  state() = {};
  state().grid.emplace(std::move(options));
  return {};
}

Grid& grid() {
  auto& opened = state().grid;
  require(opened.has_value(), "a table is open");
  return *opened;
}

/// The engine may collect garbage each time that the memory grows, and malloc grows it by a block at a time.
void growAhead(size_t bytes) {
  constexpr size_t kStep = size_t{16} << 20U;
  state().bytesToStep += bytes;
  if (state().bytesToStep < kStep) return;
  state().bytesToStep = 0;
  void* volatile room = std::malloc(kStep + (kStep / 8));
  std::free(room);
}

/// Takes {separator, rowEnd} as character codes, {hasQuotes}, the {names} of new columns, and whole rows.
/// Gives how many rows it took.
Result<Message> add(const Message& request) {
  require(request.blobs.size() == 1, "add takes text");
  for (const Json& name : request.json["names"].items()) HG_TRY(grid().addColumn(name.string()));
  const std::string_view text(reinterpret_cast<const char*>(request.blobs[0].data()), request.blobs[0].size());
  growAhead(text.size());
  const auto code = [&](const char* key) { return static_cast<char>(request.json[key].integer()); };
  return Message{HG_TRY(grid().addText(text, code("separator"), code("rowEnd"), request.json["hasQuotes"].boolean()))};
}

/// Gives {names, header}, and each row's number.
Result<Message> close() {
  const RawTable& table = state().table = HG_TRY(grid().finish());
  Json names = Json::array();
  for (const RawColumn& column : table.columns) names.push(column.name);
  return Message{Json::object({{"names", names}, {"header", table.header}}), {toBlob(table.rowNumbers)}};
}

/// Takes the {columns} to read, each {index, type, format, missing, notMissing, isOnlyForId}. Only a saved one has
/// a format.
Message choose(const Json& request) {
  for (const Json& column : request["columns"].items()) {
    ColumnReading& plan = state().plans.emplace_back(&state().table.columns.at(column["index"].integer()));
    const auto name = std::ranges::find(kTypeNames, column["type"].string());
    if (name != kTypeNames.end()) plan.type = static_cast<Type>(name - kTypeNames.begin());
    plan.conventions = conventionsOf(column["format"]);
    plan.isSaved = column["format"].isObject();
    plan.allowsStrays = !plan.isSaved || column["format"]["strays"].boolean();
    if (const Json& years = column["format"]["years"]; years.items().size() == 2) {
      const auto yearAt = [&](int i) { return static_cast<int>(std::clamp(years.items()[i].number(), 1.0, 9999.0)); };
      plan.years = Years{yearAt(0), yearAt(1)};
    }
    plan.isOnlyForId = column["isOnlyForId"].boolean();
    plan.rules = {stringsOf(column["missing"]), stringsOf(column["notMissing"])};
  }
  return {};
}

bool hasValues(const ColumnReading& plan) { return plan.type == Type::number || plan.type == Type::date; }

/// Calls `visit` on the next few blocks of a column, and says whether they were its last.
template <class Visit>
bool advance(const ColumnReading& plan, Visit visit) {
  size_t& block = state().block;
  const size_t count = plan.column->cells.blockCount();
  for (const size_t stop = std::min(count, block + kBlocksPerCall); block < stop; ++block) visit(block);
  if (block < count) return false;
  block = 0;
  return true;
}

/// Gives whether the column is done.
Message survey(ColumnReading& plan) {
  Survey& seen = plan.survey;
  const bool isWords =
      plan.type ? !hasValues(plan) : seen.words.count > kWordsThatSettle && seen.words.count == seen.present();
  const auto look = [&](size_t block) {
    plan.column->cells.forEachIn(block, [&](std::string_view cell) { seen.add(cell, plan.rules); });
  };
  if (!isWords && !advance(plan, look)) return {false};
  state().block = 0;
  // Fractions identify nobody.
  if (!plan.type && (seen.isWhole || seen.words)) {
    plan.sample = sampleOf(plan.column->cells, plan.rules, sizeOf(state().table.rowNumbers), sizeOf(state().plans));
  }
  return {true};
}

/// Takes the options and {separator, thisYear}. Gives whether each column is wanted.
Result<Message> decideTypes(const Json& json) {
  const FileFacts facts{conventionsOf(json), json["separator"].string() == ";", json["thisYear"].integer(),
                        json["firstYear"].integer()};
  state().hasFirstYear = facts.firstYear > 0;
  HG_TRY(decide(state().plans, facts, state().table));
  Json areWanted = Json::array();
  for (const ColumnReading& plan : state().plans) areWanted.push(!plan.isOnlyForId || plan.type == Type::id);
  return Message{areWanted};
}

Result<Message> convertValues(const ColumnReading& plan, ValueConverter& converter) {
  std::vector<double> values;
  const bool isDone = advance(plan, [&](size_t block) { converter.convert(block, values); });
  Message reply{Json::object(), {toBlob(values)}};
  if (!isDone) return reply;
  Json format = formatOf(plan.conventions);
  if (plan.years) format.set("years", std::vector{plan.years->first, plan.years->last});
  // An option is the user's word, which no model overrules.
  if (plan.survey.shortYears && !plan.survey.years.full && !state().hasFirstYear) format.set("shortYears", true);
  if (HG_TRY(converter.finish(state().table))) format.set("strays", true);
  reply.json = Json::object({{"type", plan.type == Type::date ? "date" : "number"}, {"format", format}});
  return reply;
}

Message convertLevels(const ColumnReading& plan, LevelConverter& converter) {
  std::vector<int32_t> codes;
  const size_t known = converter.levels().size();
  const bool isDone = advance(plan, [&](size_t block) { converter.convert(block, codes); });
  Bytes levels;
  for (const std::string_view level : std::span(converter.levels()).subspan(known)) {
    levels.insert(levels.end(), level.begin(), level.end());
    levels.push_back(0);
  }
  Message reply{Json::object(), {toBlob(codes), levels}};
  if (!isDone) return reply;
  const auto [type, missing, kept] = converter.finish(state().table);
  const Json format = kept.empty() ? Json::object() : Json::object({{"notMissing", kept}});
  reply.json = Json::object({{"type", kTypeNames[static_cast<int>(type)]}, {"format", format}, {"missing", missing}});
  return reply;
}

/// Gives the next values, or the next codes and their new levels, each ended by a zero. With the last come
/// {type, format} and the codes that are {missing}.
Result<Message> convert(const ColumnReading& plan) {
  auto& converter = state().converter;
  if (hasValues(plan)) {
    if (state().block == 0) converter.emplace<ValueConverter>(plan);
    return convertValues(plan, std::get<ValueConverter>(converter));
  }
  if (state().block == 0) converter.emplace<LevelConverter>(plan);
  return convertLevels(plan, std::get<LevelConverter>(converter));
}

Result<Message> dispatch(std::string_view command, Message& request) {
  const Json& json = request.json;
  if (command == "open") return open(json);
  if (command == "add") return add(request);
  if (command == "close") return close();
  if (command == "choose") return choose(json);
  if (command == "survey") return survey(state().plans.at(json.integer()));
  if (command == "decide") return decideTypes(json);
  if (command == "convert") return convert(state().plans.at(json.integer()));
  if (command == "warnings") return Message{state().table.warnings};
  return fail("internal", "the sheet module has no command ", command);
}

}  // namespace
}  // namespace hg::abi

HG_EXPORT_MODULE(hg::abi::dispatch)
