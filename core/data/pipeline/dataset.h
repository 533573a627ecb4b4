// Data of any kind between reading and the model: named, typed columns, among which are any groups and times.
// Large tensors and pixels stay with the host, and a Dataset of theirs holds only labels, groups and given parts.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "data/pipeline/format.h"

namespace hg::data {

constexpr std::string_view nameOf(ColumnType type) { return kColumnTypeNames[static_cast<size_t>(type)]; }
constexpr bool isCoded(ColumnType type) { return type != ColumnType::number && type != ColumnType::date; }

struct Column {
  std::string name;
  ColumnType type = ColumnType::number;
  ColumnFormat format = {};
  /// Numbers, or dates in milliseconds since 1970. NaN is missing. Empty in a coded column.
  std::vector<double> values = {};
  /// Each row's position among `levels`, or -1 where it is missing.
  std::vector<int> codes = {};
  std::vector<std::string> levels = {};

  bool isCoded() const { return data::isCoded(type); }
  int rows() const { return static_cast<int>(isCoded() ? codes.size() : values.size()); }
  bool isMissing(int row) const { return isCoded() ? codes[row] < 0 : std::isnan(values[row]); }
  int countMissing() const;
};

enum class Part : uint8_t {
  train,
  validation,
  test,
  /// As given, the splitter chooses the example's part. As dealt, the example is neither trained on nor scored.
  none
};

struct Dataset {
  std::vector<Column> columns;
  /// Where each row stood in its file, as a spreadsheet numbers it.
  std::vector<int> sourceRows;
  /// Each row's part, if the files came in parts.
  std::vector<Part> parts = {};

  int rows() const { return static_cast<int>(sourceRows.size()); }
  std::vector<std::string> names() const;
  /// The position of the column that an option names. Fails with `invalidOption`. For many names, use a nameFinder.
  Result<int> find(std::string_view name, std::string_view option) const;
};

/// 0, 1, 2 and so on.
std::vector<int> allRows(int count);
/// At most `most` of the rows, from all along the list and out of step with any cycle in it.
std::vector<int> evenSample(std::span<const int> rows, int most);

/// The entries at `rows`.
template <class T>
std::vector<T> take(const std::vector<T>& values, std::span<const int> rows) {
  std::vector<T> taken(rows.size());
  const T* from = values.data();
  T* to = taken.data();
  for (const int row : rows) *to++ = from[row];
  return taken;
}

/// Any column as a category. Numbers become levels in rising order.
Column asCategory(const Column& column);
/// The reader takes counters and serial numbers for ids, but as a time they are numbers. Other columns stay as they
/// are.
Column asNumbers(const Column& column);

}  // namespace hg::data
