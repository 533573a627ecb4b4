#include "data/table/columns.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/shape.h"
#include "base/suggest.h"
#include "data/table/ledger.h"
#include "data/table/respell.h"
#include "data/table/typing.h"

namespace hg::sheet {
namespace {

constexpr size_t kBlocksPerStep = 4;
constexpr size_t kLevelBytesPerStep = size_t{1} << 18U;
/// This many words at the top of a column, and nothing else, save the survey of the rest.
constexpr int kWordsThatSettle = 20'000;

bool isConstant(const TypedColumn& column) {
  if (column.isCoded()) return std::ranges::all_of(column.codes, [](int32_t code) { return code <= 0; });
  const double first = *std::ranges::find_if(column.values, [](double value) { return !std::isnan(value); });
  return std::ranges::all_of(column.values, [&](double value) { return value == first || std::isnan(value); });
}

}  // namespace

void TableOutline::declare(Fields& f) {
  f.add("rowNumbers", rowNumbers);
  f.add("header", header);
  f.add("total", total);
  f.add("unread", unread);
}

void ReadTable::declare(Fields& f) {
  f.add("rowNumbers", rowNumbers);
  f.add("columns", columns);
  f.add("options", options);
}

void ColumnStep::declare(Fields& f) {
  f.requireAll();
  f.add("done", done);
  f.add("needs", needs);
  f.add("levels", levels);
  f.add("column", column);
  f.add("same", same);
  f.add("warnings", warnings);
  f.add("useless", useless);
}

Result<TableOutline> ColumnReader::start(RawTable table, CellOptions options) {
  *this = {};
  table_ = std::move(table);
  options_ = std::move(options);
  plans_ = HG_TRY(chooseColumns(table_, options_));
  TableOutline outline{table_.rowNumbers, table_.header, sizeOf(plans_)};
  std::vector<bool> isWanted(table_.columns.size());
  for (const ColumnReading& plan : plans_) isWanted[sourceOf(plan)] = !plan.isOnlyForId;
  for (size_t i = 0; i < isWanted.size(); ++i) {
    if (!isWanted[i]) outline.unread.push_back(table_.columns[i].name);
  }
  return outline;
}

Result<TableOutline> ColumnReader::restart(ReadTable table) {
  require(table.options.schema && !table.options.hasRecords(), "a table is read again by a schema");
  RawTable raw{.rowNumbers = table.rowNumbers.copy()};
  for (const ColumnOutline& column : table.columns) raw.columns.emplace_back(column.name);
  TableOutline outline = HG_TRY(start(std::move(raw), std::move(table.options)));
  read_ = std::move(table.columns);
  isGiven_.resize(read_.size());
  // Its identifiers are known.
  for (ColumnReading& plan : plans_) {
    if (plan.isOnlyForId) plan.type = read_[sourceOf(plan)].type == Type::id ? Type::id : Type::text;
  }
  return outline;
}

bool ColumnReader::isSame(const ColumnReading& plan) const {
  const int source = sourceOf(plan);
  return source < sizeOf(read_) && (plan.isOnlyForId || isAsWanted(read_[source], plan));
}

Result<> ColumnReader::give(const TypedColumn& column) {
  const ColumnReading& plan = plans_.at(surveyed_);
  if (column.values.size() + column.codes.size() != table_.rowNumbers.size()) {
    return fail("invalidData", "column ", quote(column.name), " must have one cell for each of the table's sourceRows");
  }
  plan.column->cells = respell(column, plan);
  isGiven_.at(sourceOf(plan)) = true;
  return {};
}

template <class Visit>
bool ColumnReader::advance(const ColumnReading& plan, Visit visit) {
  const size_t count = plan.column->cells.blockCount();
  for (const size_t stop = std::min(count, block_ + kBlocksPerStep); block_ < stop; ++block_) visit(block_);
  if (block_ < count) return false;
  block_ = 0;
  return true;
}

bool ColumnReader::survey(ColumnReading& plan) {
  Survey& seen = plan.survey;
  if (block_ == 0) spellLedgerMarks(plan);
  const bool isWords = plan.type
                           ? !plan.hasValues()
                           : seen.words.count > kWordsThatSettle && seen.words.count == seen.present() &&
                                 2 * (seen.amounts.count + seen.clocks.count + seen.dottedTimes) < seen.words.count;
  const auto look = [&](size_t block) {
    plan.column->cells.forEachIn(block, [&](std::string_view cell) { seen.add(cell, plan.rules); });
  };
  if (!isWords && !advance(plan, look)) return false;
  block_ = 0;
  // Fractions identify nobody.
  if (!plan.type && (seen.isWhole || seen.words) && seen.present() > 0) {
    plan.sample = sampleOf(plan.column->cells, plan.rules, sizeOf(table_.rowNumbers), sizeOf(plans_));
  }
  return true;
}

Result<> ColumnReader::convert(const ColumnReading& plan) {
  if (plan.hasValues()) {
    ValueConverter& converter = block_ > 0 && values_ ? *values_ : values_.emplace(plan);
    if (advance(plan, [&](size_t block) { converter.convert(block); })) finished_ = HG_TRY(converter.finish(table_));
  } else {
    LevelConverter& converter = block_ > 0 && levels_ ? *levels_ : levels_.emplace(plan);
    if (advance(plan, [&](size_t block) { converter.convert(block); })) {
      finished_ = converter.finish(options_.matchCase, table_);
    }
  }
  if (finished_ && !options_.schema) noteIfUseless(plan, *finished_);
  return {};
}

void ColumnReader::noteIfUseless(const ColumnReading& plan, const TypedColumn& column) {
  const int rows = sizeOf(table_.rowNumbers);
  const auto note = [&](const char* code, std::string_view what) {
    useless_.push_back(warning(code, cat("column \"", column.name, "\" ", what), 0, column.name));
  };
  // The user needs no telling of an id that they declared.
  if (plan.isTypeGiven && column.type == Type::id) return;
  if (column.missing == rows) {
    note("emptyColumn", "is empty");
  } else if (rows > 1 && isConstant(column)) {
    note("constantColumn", cat("has the same value in every row", column.missing > 0 ? " that has one" : ""));
  } else if (column.type == Type::id) {
    note("idColumn",
         "identifies people or things, so no model learns from it; if it does not, set its type with the option types");
  }
}

void ColumnReader::deliver(ColumnStep& step) {
  TypedArray<uint8_t>& levels = finished_->levels;
  size_t end = std::min(levels.size(), delivered_ + kLevelBytesPerStep);
  while (end < levels.size() && levels[end - 1] != 0) ++end;
  step.levels.assign(levels.data() + delivered_, levels.data() + end);
  delivered_ = end;
  if (end < levels.size()) return;
  levels = {};
  step.column = std::exchange(finished_, std::nullopt);
  delivered_ = 0;
  ++converted_;
}

Result<ColumnStep> ColumnReader::step() {
  ColumnStep step;
  if (surveyed_ < plans_.size()) {
    ColumnReading& plan = plans_[surveyed_];
    const int source = sourceOf(plan);
    if (source < sizeOf(read_) && !isGiven_[source] && !isSame(plan)) {
      step.needs = source;
    } else if (survey(plan) && ++surveyed_ == plans_.size()) {
      decideTypes(plans_, table_);
      HG_TRY(settleConventions(plans_, options_.facts, table_));
    }
  } else if (converted_ == plans_.size()) {
    step.warnings = std::move(table_.warnings);
    step.useless = std::move(useless_);
  } else if (const ColumnReading& plan = plans_[converted_]; plan.isOnlyForId && plan.type != Type::id) {
    ++converted_;
  } else if (isSame(plan)) {
    step.same = sourceOf(plan);
    step.column = TypedColumn{{plan.name()}};
    ++converted_;
  } else {
    if (!finished_) HG_TRY(convert(plan));
    if (finished_) deliver(step);
  }
  step.done = static_cast<double>(surveyed_ + converted_) / 2;
  return step;
}

}  // namespace hg::sheet
