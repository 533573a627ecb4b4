#include "data/table/leaks.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "base/shape.h"
#include "data/ranked.h"

namespace hg::table {
namespace {

constexpr int kSample = 2000;

/// The cells at `rows` of whichever list is not empty, in falling order.
std::vector<Ranked> sorted(const std::vector<double>& values, const std::vector<int>& codes,
                           std::span<const int> rows) {
  std::vector<Ranked> cells(rows.size());
  for (int i = 0; i < sizeOf(rows); ++i) {
    const double value = values.empty() ? codes[rows[i]] : values[rows[i]];
    cells[i] = {std::isnan(value) ? -INFINITY : value, i};
  }
  sortFalling(cells);
  return cells;
}

}  // namespace

LeakFinder::LeakFinder(const data::Target& target, std::span<const int> rows)
    : hasClasses_(target.hasClasses()), rows_(data::evenSample(rows, kSample)), ranks_(rows_.size()) {
  Random(0, RandomUse::shuffle, 0).shuffle(rows_);
  const std::vector<Ranked> order = sorted(target.values, target.classes, rows_);
  const double count = sizeOf(order);
  for (int first = 0, end = 0; first < sizeOf(order); first = end, ++distinct_) {
    while (end < sizeOf(order) && order[end].value == order[first].value) ++end;
    const double rank = ((first + end) / 2.0 / count) - 0.5;
    for (int i = first; i < end; ++i) ranks_[order[i].example] = rank;
    const double share = (end - first) / count;
    chance_ += share * (hasClasses_ ? 1 - share : 2 * rank * rank);
  }
}

bool LeakFinder::givesAway(const data::Column& column) const {
  const std::vector<Ranked> order = sorted(column.values, column.codes, rows_);
  double difference = 0;
  double pairs = 0;
  for (size_t i = 1; i < order.size(); ++i) {
    if (column.isCoded() && order[i].value != order[i - 1].value) continue;
    const double gap = ranks_[order[i].example] - ranks_[order[i - 1].example];
    difference += hasClasses_ ? static_cast<double>(gap != 0) : gap * gap;
    ++pairs;
  }
  // Even a copy of the classes changes where one ends and the next begins.
  if (hasClasses_ && !column.isCoded()) difference -= distinct_ - 1;
  const bool canTell =
      pairs >= std::max(20.0, sizeOf(order) / 2.0) && (!hasClasses_ || pairs * chance_ >= 5 * distinct_);
  return canTell && difference < pairs * chance_ / 50;
}

}  // namespace hg::table
