#include "data/series/fields.h"

#include <algorithm>
#include <cmath>

#include "base/shape.h"
#include "data/pipeline/cited_cells.h"
#include "data/pipeline/names.h"
#include "data/series/spikes.h"

namespace hg::series {
namespace {

using data::Column;
using data::ColumnType;

std::vector<double> codesOf(const Column& column, std::span<const std::string> levels,
                            std::vector<DataWarning>& warnings) {
  const Column own = data::asCategory(column);
  const data::Finder find = data::labelFinder(levels);
  std::vector<int> known;
  for (const std::string& level : own.levels) known.push_back(find(level).value_or(-1));
  std::vector<double> codes;
  std::vector<bool> isUsed(known.size());
  for (const int code : own.codes) {
    codes.push_back(code < 0 ? NAN : static_cast<double>(known[code]));
    if (code >= 0) isUsed[code] = true;
  }
  std::vector<std::string> unseen;
  for (size_t code = 0; code < known.size(); ++code) {
    if (known[code] < 0 && isUsed[code]) unseen.push_back(own.levels[code]);
  }
  if (!unseen.empty()) {
    warnings.push_back(
        {"unseenCategories",
         cat("the column ", quote(column.name), " has categories that training did not see: ", data::listNames(unseen)),
         column.name});
  }
  return codes;
}

/// Each step's center and spread come from it and the steps before it alone.
void measureOwnScale(const Timeline& line, StepColumn& column) {
  // Running means, which are plain means at first, and then forget at this rate.
  constexpr double kMemory = 48;
  column.centers.resize(line.size());
  column.spreads.resize(line.size());
  double count = 0;
  double last = 0;
  double center = 0;
  double squares = 0;
  for (int step = 0; step < line.size(); ++step) {
    if (step == 0 || line.recordingOf[step] != line.recordingOf[step - 1]) count = center = squares = 0;
    if (const double value = column.values[step]; !std::isnan(value)) {
      if (count > 0) squares += (((value - last) * (value - last)) - squares) / std::min(count, kMemory);
      center += (value - center) / std::min(++count, kMemory);
      last = value;
    }
    column.centers[step] = center;
    // A series that has stood still has shown no more than its size.
    const double spread = std::max(std::sqrt(squares), 1e-6 * std::abs(center));
    column.spreads[step] = std::clamp(spread, 1e-100, 1e100);
  }
}

/// Whether a category has one value for each group, as a shop's name has beside its number.
bool namesGroups(const Series& series, const Column& column) {
  const Timeline& line = series.line;
  if (series.groupColumns.empty() || column.levels.size() < 2 || column.levels.size() != series.groupNames.size())
    return false;
  std::vector<int> codeOf(column.levels.size(), -1);
  for (size_t i = 0; i < line.order.size(); ++i) {
    const int code = column.codes[line.order[i]];
    int& known = codeOf[line.recordings[line.recordingOf[line.stepOf[i]]].group];
    if (code >= 0 && known >= 0 && code != known) return false;
    known = std::max(known, code);
  }
  return true;
}

}  // namespace

void SeriesField::declare(Fields& f) {
  f.title("SeriesField", "A column of numbers, or one whose values are positions in `levels`.");
  f.requireAll();
  f.add("name", name);
  f.add("levels", levels);
  f.add("ownScale", hasOwnScale).byDefault(false);
  f.add("jump", jump).range(0);
}

std::vector<int> inputColumns(Series& series, std::span<const int> taken) {
  std::vector<bool> isTaken(series.dataset->columns.size());
  for (const std::span<const int> columns : {taken, {series.timeColumns}, {series.groupColumns}}) {
    for (const int column : columns) isTaken[column] = true;
  }
  std::vector<int> inputs;
  for (int i = 0; i < sizeOf(isTaken); ++i) {
    const Column& column = series.dataset->columns[i];
    if (isTaken[i] || column.type == ColumnType::id) continue;
    if (namesGroups(series, column)) {
      series.warnings.push_back({"unusedColumn",
                                 cat("the column ", quote(column.name), " only names the groups, and is left out"),
                                 column.name});
    } else if (column.type == ColumnType::number || column.type == ColumnType::category) {
      inputs.push_back(i);
    } else {
      series.warnings.push_back(
          {"unusedColumn",
           cat("the column ", quote(column.name), " is of type ", data::nameOf(column.type), ", and is left out"),
           column.name});
    }
  }
  return inputs;
}

bool hasScale(const Timeline& line, const Column& column) {
  std::vector<double> seen;
  int moves = 0;
  for (size_t i = 1; i < line.order.size(); ++i) {
    const double value = column.values[line.order[i]];
    if (seen.size() < 3 && !std::isnan(value) && !std::ranges::contains(seen, value)) seen.push_back(value);
    const bool follows = line.recordingOf[line.stepOf[i]] == line.recordingOf[line.stepOf[i - 1]];
    moves += follows && std::abs(value - column.values[line.order[i - 1]]) > 0 ? 1 : 0;
  }
  return seen.size() > 2 && 10 * moves > column.rows() - column.countMissing();
}

Result<StepColumn> gatherField(Series& series, int source, const SeriesField& field, FieldUse use, bool isFitted) {
  const Timeline& line = series.line;
  const Column& column = series.dataset->columns[source];
  std::optional<std::vector<double>> byRow =
      field.levels ? codesOf(column, *field.levels, series.warnings) : numbersIn(column);
  if (!byRow) return fail("invalidData", "expected numbers in the column ", quote(column.name), " but got text");
  StepColumn gathered{source, {}, field.levels.has_value()};
  const bool mayBeWild = !column.isCoded() && !field.levels && (!isFitted || field.jump);
  const std::vector<int> wild =
      mayBeWild ? findWildRows(line, *byRow, {field.hasOwnScale, field.jump}) : std::vector<int>();
  const bool isTarget = use == FieldUse::target;
  if (!wild.empty()) {
    for (size_t i = 0; i < line.order.size(); ++i) {
      if (!std::ranges::binary_search(wild, line.order[i])) continue;
      (*byRow)[line.order[i]] = NAN;
      gathered.wildRows.push_back(line.order[i]);
      gathered.wildSteps.push_back(line.stepOf[i]);
    }
    series.warnings.push_back(data::wildCellsWarning(
        column, wild, series.dataset->sourceRows,
        isTarget ? "they count as missing, and are neither learned nor scored" : "they count as missing"));
  }
  if (const int missing = column.countMissing(); missing > 0) {
    const char* fate = isTarget ? "no window is learned or scored on them" : "each takes the value before it";
    series.warnings.push_back(
        {"missingValues",
         cat("the column ", quote(column.name), " lacks ", missing, " of ", column.rows(), " values; ", fate),
         column.name});
  }
  gathered.values = line.gather(*byRow, gathered.coded);
  if (field.hasOwnScale) measureOwnScale(line, gathered);
  return gathered;
}

}  // namespace hg::series
