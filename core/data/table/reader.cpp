#include "data/table/reader.h"

#include <algorithm>
#include <utility>

#include "base/shape.h"

namespace hg::sheet {
namespace {

constexpr size_t kBlocksPerCall = 4;
/// This many words at the top of a column, and nothing else, save the survey of the rest.
constexpr int kWordsThatSettle = 20'000;

Conventions conventionsOf(const GivenConventions& given) {
  const auto of = [](std::optional<int> position) { return static_cast<Convention>(position.value_or(-1) + 1); };
  return {of(given.decimal), of(given.dateOrder), of(given.percent)};
}

GivenConventions settled(const Conventions& conventions) {
  const auto of = [](Convention convention) {
    return convention == Convention::open ? std::nullopt : std::optional(static_cast<int>(convention) - 1);
  };
  return {of(conventions.decimal), of(conventions.order), of(conventions.percent)};
}

bool hasValues(const ColumnReading& column) { return column.type == Type::number || column.type == Type::date; }

}  // namespace

void TableOutline::declare(Fields& f) {
  f.add("rowNumbers", rowNumbers);
  f.add("names", names);
  f.add("header", header);
}

void GivenConventions::declare(Fields& f) {
  f.add("decimal", decimal).oneOf({".", ","});
  f.add("dateOrder", dateOrder).oneOf({"dmy", "mdy"});
  f.add("percent", percent).oneOf({"divide", "ignore"});
}

void ColumnFormat::declare(Fields& f) {
  f.place = {"a column's format in the schema", "invalidOption"};
  conventions.declare(f);
  f.add("years", years);
  f.add("shortYears", shortYears);
  f.add("strays", strays);
  f.add("notMissing", notMissing);
}

void ColumnChoice::declare(Fields& f) {
  f.place = {"a column of the schema", "invalidOption"};
  f.add("index", index).required();
  f.add("type", type).oneOf(kTypeNames);
  f.add("format", format);
  f.add("missing", rules.missing);
  f.add("notMissing", rules.notMissing);
  f.add("isOnlyForId", isOnlyForId);
}

void TypingOptions::declare(Fields& f) {
  conventions.declare(f);
  f.add("firstYear", firstYear);
  f.add("thisYear", thisYear);
  f.add("hasSemicolons", hasSemicolons);
}

void ColumnOutcome::declare(Fields& f) {
  f.requireAll();
  f.add("type", type).oneOf(kTypeNames);
  f.add("format", format);
  f.add("missing", missing);
}

void ColumnSlice::declare(Fields& f) {
  f.add("values", values);
  f.add("codes", codes);
  f.add("levels", levels);
  f.add("outcome", outcome);
}

TableOutline TableReader::open(RawTable table) {
  *this = {};
  table_ = std::move(table);
  return {.rowNumbers = table_.rowNumbers, .names = table_.names(), .header = table_.header};
}

void TableReader::choose(std::vector<ColumnChoice> columns) {
  for (auto& [index, type, format, rules, isOnlyForId] : columns) {
    ColumnReading& column = columns_.emplace_back(&table_.columns.at(index));
    column.type = type;
    column.isOnlyForId = isOnlyForId;
    column.rules = std::move(rules);
    if (!format) continue;
    column.isSaved = true;
    column.conventions = conventionsOf(format->conventions);
    column.allowsStrays = format->strays.value_or(false);
    if (const auto& years = format->years) {
      column.years = Years{std::clamp(years->front(), 1, 9999), std::clamp(years->back(), 1, 9999)};
    }
  }
}

template <class Visit>
bool TableReader::advance(const ColumnReading& column, Visit visit) {
  const size_t count = column.column->cells.blockCount();
  for (const size_t stop = std::min(count, block_ + kBlocksPerCall); block_ < stop; ++block_) visit(block_);
  if (block_ < count) return false;
  block_ = 0;
  return true;
}

bool TableReader::survey(int position) {
  ColumnReading& column = columns_.at(position);
  Survey& seen = column.survey;
  const bool isWords =
      column.type ? !hasValues(column) : seen.words.count > kWordsThatSettle && seen.words.count == seen.present();
  const auto look = [&](size_t block) {
    column.column->cells.forEachIn(block, [&](std::string_view cell) { seen.add(cell, column.rules); });
  };
  if (!isWords && !advance(column, look)) return false;
  block_ = 0;
  // Fractions identify nobody.
  if (!column.type && (seen.isWhole || seen.words)) {
    column.sample = sampleOf(column.column->cells, column.rules, sizeOf(table_.rowNumbers), sizeOf(columns_));
  }
  return true;
}

Result<std::vector<int>> TableReader::decideTypes(const TypingOptions& options) {
  const FileFacts facts{conventionsOf(options.conventions), options.hasSemicolons, options.thisYear,
                        options.firstYear.value_or(0)};
  hasFirstYear_ = facts.firstYear > 0;
  HG_TRY(decide(columns_, facts, table_));
  std::vector<int> wanted;
  for (int i = 0; i < sizeOf(columns_); ++i) {
    if (!columns_[i].isOnlyForId || columns_[i].type == Type::id) wanted.push_back(i);
  }
  return wanted;
}

Result<ColumnSlice> TableReader::convertValues(const ColumnReading& column, ValueConverter& converter) {
  ColumnSlice slice;
  if (!advance(column, [&](size_t block) { converter.convert(block, slice.values); })) return slice;
  ColumnFormat format{settled(column.conventions)};
  if (column.years) format.years = {column.years->first, column.years->last};
  // An option is the user's word, which no model overrules.
  if (column.survey.shortYears && !column.survey.years.full && !hasFirstYear_) format.shortYears = true;
  if (HG_TRY(converter.finish(table_))) format.strays = true;
  slice.outcome = {column.type == Type::date ? Type::date : Type::number, std::move(format)};
  return slice;
}

ColumnSlice TableReader::convertLevels(const ColumnReading& column, LevelConverter& converter) {
  ColumnSlice slice;
  const size_t known = converter.levels().size();
  const bool isDone = advance(column, [&](size_t block) { converter.convert(block, slice.codes); });
  for (const std::string_view level : std::span(converter.levels()).subspan(known)) {
    slice.levels.insert(slice.levels.end(), level.begin(), level.end());
    slice.levels.push_back(0);
  }
  if (!isDone) return slice;
  const auto [type, missing, kept] = converter.finish(table_);
  ColumnOutcome& outcome = slice.outcome.emplace(type, ColumnFormat{}, missing);
  if (!kept.empty()) outcome.format.notMissing.emplace(kept.begin(), kept.end());
  return slice;
}

Result<ColumnSlice> TableReader::convert(int position) {
  const ColumnReading& column = columns_.at(position);
  if (hasValues(column)) {
    if (block_ == 0) converter_.emplace<ValueConverter>(column);
    return convertValues(column, std::get<ValueConverter>(converter_));
  }
  if (block_ == 0) converter_.emplace<LevelConverter>(column);
  return convertLevels(column, std::get<LevelConverter>(converter_));
}

}  // namespace hg::sheet
