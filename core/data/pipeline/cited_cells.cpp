#include "data/pipeline/cited_cells.h"

#include <algorithm>
#include <chrono>

#include "base/shape.h"
#include "base/suggest.h"

namespace hg::data {
namespace {

constexpr int kMostCited = 5;
constexpr double kDay = 86'400'000;

std::string twoDigits(unsigned number) { return cat(number < 10 ? "0" : "", number); }

std::string dateText(double time) {
  const double days = std::floor(time / kDay);
  const std::chrono::year_month_day date{std::chrono::sys_days{std::chrono::days{static_cast<int>(days)}}};
  const auto minutes = static_cast<unsigned>((time - (days * kDay)) / 60'000);
  return cat(int{date.year()}, '-', twoDigits(unsigned{date.month()}), '-', twoDigits(unsigned{date.day()}),
             minutes == 0 ? "" : cat(' ', twoDigits(minutes / 60), ':', twoDigits(minutes % 60)));
}

}  // namespace

std::string valueText(double value, ColumnType type) {
  if (type == ColumnType::date && std::abs(value) < 1e7 * kDay) return dateText(value);
  const bool fitsFloat = std::abs(value) < 1e6 && std::abs(value) > 1e-30;
  return fitsFloat ? cat(static_cast<float>(value)) : cat(value);
}

std::string citeCells(const Column& column, std::span<const int> rows, std::span<const int> sourceRows) {
  std::vector<std::string> cited;
  for (const int row : rows.first(std::min(sizeOf(rows), kMostCited))) {
    cited.push_back(cat(valueText(column.values[row], column.type), " in row ", sourceRows[row]));
  }
  return cat(join(cited, ", "), sizeOf(rows) > kMostCited ? cat(" and ", sizeOf(rows) - kMostCited, " more") : "");
}

std::vector<int> wildRows(const Column& column, std::span<const int> rows, const std::optional<Interval>& fence) {
  std::vector<int> wild;
  if (!fence) return wild;
  const auto [low, high] = *fence;
  const double* values = column.values.data();
  for (const int row : rows) {
    if (values[row] < low || values[row] > high) wild.push_back(row);
  }
  return wild;
}

DataWarning wildCellsWarning(const Column& column, std::span<const int> rows, std::span<const int> sourceRows,
                             std::string_view fate) {
  return {"wildCells",
          cat("column ", quote(column.name), " has ", citeCells(column, rows, sourceRows),
              ", far from all its other values; ", fate, ", so mend any that is a slip"),
          column.name};
}

DataWarning outsideWarning(const Column& column, std::span<const int> rows, std::span<const int> sourceRows,
                           const NumberTransform& transform) {
  const auto [least, most] = transform.range.value_or(Interval{});
  return {"outsideTraining",
          cat("column ", quote(column.name), " has ", citeCells(column, rows, sourceRows), ", far outside the ",
              valueText(least, column.type), " to ", valueText(most, column.type),
              " that the model learnt; the answer there is only a bounded guess",
              column.type == ColumnType::date ? "" : ", so check the value and its unit"),
          column.name};
}

}  // namespace hg::data
