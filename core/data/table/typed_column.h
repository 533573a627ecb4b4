// A column once it has been read, as it crosses between the host and the reader.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/typed_array.h"
#include "data/pipeline/format.h"

namespace hg::sheet {

/// Where a sentinel stood, so that a model which learned it as a number can have it back.
struct SentinelCells {
  double value = 0;
  TypedArray<int32_t> rows;

  void declare(Fields& f) {
    f.requireAll();
    f.add("value", value);
    f.add("rows", rows);
  }
};

/// What is known of a column without its cells.
struct ColumnOutline {
  std::string name;
  data::ColumnType type = data::ColumnType::number;
  data::ColumnFormat format;

  bool isCoded() const { return type != data::ColumnType::number && type != data::ColumnType::date; }

  void declare(Fields& f) {
    f.requireAll();
    f.add("name", name);
    f.add("type", type).oneOf(data::kColumnTypeNames);
    f.add("format", format);
  }
};

/// It has values, or else codes and levels.
struct TypedColumn : ColumnOutline {
  int missing = 0;
  TypedArray<double> values;
  std::vector<SentinelCells> sentinels;
  /// Of dates that are few enough to be classes.
  std::vector<std::string> spellings;
  TypedArray<int32_t> codes;
  /// Each is ended by a zero.
  TypedArray<uint8_t> levels;

  void addLevel(std::string_view level) {
    levels.insert(levels.end(), level.begin(), level.end());
    levels.push_back(0);
  }

  void declare(Fields& f) {
    ColumnOutline::declare(f);
    f.add("missing", missing).byDefault(0);
    f.add("values", values);
    f.add("sentinels", sentinels).byDefault(Json::array());
    f.add("spellings", spellings).byDefault(Json::array());
    f.add("codes", codes);
    f.add("levels", levels);
  }
};

}  // namespace hg::sheet
