#include "data/series/contents.h"

#include <algorithm>

namespace hg::series {
namespace {

/// None unless each recording has one label, and some share theirs.
std::vector<Contents::Class> classesOf(const data::Column& column, const data::Column& group) {
  std::vector<Contents::Class> classes;
  for (const std::string& level : column.levels) classes.push_back({level});
  std::vector<int> labels(group.levels.size(), -1);
  for (int row = 0; row < column.rows(); ++row) {
    if (column.isMissing(row) || group.isMissing(row)) continue;
    int& label = labels[group.codes[row]];
    if (label < 0) ++classes[label = column.codes[row]].count;
    if (label != column.codes[row]) return {};
  }
  if (classes.size() < 2 || classes.size() >= labels.size()) classes.clear();
  return classes;
}

}  // namespace

void OrderingColumns::declare(Fields& f) {
  f.add("time", time);
  f.add("group", group);
}

void Contents::Class::declare(Fields& f) {
  f.add("label", label);
  f.add("count", count);
}

void Contents::declare(Fields& f) {
  f.add("channels", channels);
  f.add("labelledBy", labelledBy);
  f.add("classes", classes);
}

Result<Contents> contentsOf(const data::Dataset& dataset, const OrderingColumns& ordering) {
  std::optional<data::Column> group;
  if (ordering.group.size() == 1)
    group = data::asCategory(dataset.columns[HG_TRY(dataset.find(ordering.group[0], "group"))]);
  Contents contents;
  for (const data::Column& column : dataset.columns) {
    if (std::ranges::contains(ordering.time, column.name) || std::ranges::contains(ordering.group, column.name))
      continue;
    if (column.type == data::ColumnType::number) contents.channels.push_back(column.name);
    if (column.type != data::ColumnType::category || !group || contents.classes) continue;
    if (std::vector<Contents::Class> classes = classesOf(column, *group); !classes.empty()) {
      contents.labelledBy = column.name;
      contents.classes = std::move(classes);
    }
  }
  return contents;
}

}  // namespace hg::series
