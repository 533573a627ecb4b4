#include "data/pipeline/dataset.h"

#include <algorithm>
#include <charconv>

#include "base/shape.h"
#include "data/pipeline/names.h"

namespace hg::data {

int Column::countMissing() const {
  int count = 0;
  for (const int code : codes) count += code < 0 ? 1 : 0;
  for (const double value : values) count += std::isnan(value) ? 1 : 0;
  return count;
}

std::vector<std::string> Dataset::names() const {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Column& column : columns) names.push_back(column.name);
  return names;
}

Result<int> Dataset::find(std::string_view name, std::string_view option) const {
  const auto exact = std::ranges::find(columns, name, &Column::name);
  if (exact != columns.end()) return static_cast<int>(exact - columns.begin());
  const std::vector<std::string> known = names();
  if (const std::optional<int> near = nameFinder(known)(name)) return *near;
  return unknownColumn(name, known, option);
}

std::vector<int> allRows(int count) {
  std::vector<int> rows(count);
  for (int row = 0; row < count; ++row) rows[row] = row;
  return rows;
}

std::vector<int> evenSample(std::span<const int> rows, int most) {
  if (sizeOf(rows) <= most) return {rows.data(), rows.data() + rows.size()};
  constexpr double kGoldenRatio = 0.6180339887;
  const auto start = [&](int64_t i) { return static_cast<int>(i * sizeOf(rows) / most); };
  std::vector<int> sample(most);
  for (int i = 0; i < most; ++i) {
    const double turns = i * kGoldenRatio;
    sample[i] = rows[start(i) + static_cast<int>((turns - std::floor(turns)) * (start(i + 1) - start(i)))];
  }
  return sample;
}

Column asCategory(const Column& column) {
  if (column.isCoded()) return column;
  std::vector<double> distinct = column.values;
  std::erase_if(distinct, [](double value) { return std::isnan(value); });
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());

  Column category{column.name, ColumnType::category, column.format};
  for (const double value : distinct) category.levels.push_back(cat(value));
  for (const double value : column.values) {
    const auto code = static_cast<int>(std::ranges::lower_bound(distinct, value) - distinct.begin());
    category.codes.push_back(std::isnan(value) ? -1 : code);
  }
  return category;
}

Column asNumbers(const Column& column) {
  if (column.type != ColumnType::id) return column;
  std::vector<double> numbers;
  for (const std::string& level : column.levels) {
    int64_t number = 0;
    const auto [end, error] = std::from_chars(level.data(), level.data() + level.size(), number);
    if (error != std::errc() || end != level.data() + level.size()) return column;
    numbers.push_back(static_cast<double>(number));
  }
  Column counter{column.name, ColumnType::number, column.format};
  for (const int code : column.codes) counter.values.push_back(code < 0 ? NAN : numbers[code]);
  return counter;
}

}  // namespace hg::data
