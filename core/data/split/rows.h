// Lists of examples by their positions.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"
#include "base/shape.h"
#include "data/pipeline/dataset.h"

namespace hg::data {

/// At most `most` positions below `count`, one from each stretch. A fixed stride could fall in step with the classes.
inline std::vector<int> spreadSample(int count, int most) {
  if (count <= most) return allRows(count);
  std::vector<int> sample(most);
  Random random(0, RandomUse::split, 1);
  for (int64_t i = 0; i < most; ++i) {
    const auto first = static_cast<int>(i * count / most);
    sample[i] = first + random.below(static_cast<int>((i + 1) * count / most) - first);
  }
  return sample;
}

/// The entries at some positions. A list that is not given stays empty.
template <class List>
std::vector<typename List::value_type> entriesAt(const List& list, std::span<const int> rows) {
  std::vector<typename List::value_type> entries(list.empty() ? 0 : rows.size());
  for (size_t i = 0; i < entries.size(); ++i) entries[i] = list[rows[i]];
  return entries;
}

/// The rows of each key from 0, in rising order, with no allocation for each list.
class RowLists {
 public:
  /// With no keys, each row is a list of its own. Keys that no row has get no list.
  RowLists(std::span<const int> keys, int rows);

  int size() const { return sizeOf(starts_) - 1; }
  std::span<const int> operator[](int list) const {
    return {rows_.data() + starts_[list], rows_.data() + starts_[list + 1]};
  }

 private:
  std::vector<int> rows_;
  std::vector<int> starts_;
};

/// One more than the largest key.
int keyCount(std::span<const int> keys);
/// How many different keys there are, with -1 as none.
int distinctKeys(std::span<const int> keys);

/// Union-find, in which a set is known by its first row.
class RowSets {
 public:
  explicit RowSets(std::vector<int> firsts) : parents_(std::move(firsts)) {}

  void join(int a, int b);
  /// Joins the rows that share a key, other than -1.
  void joinBy(std::span<const int> keys);
  /// For each row, the first of its set.
  std::vector<int> firsts() &&;

 private:
  int rootOf(int row);

  std::vector<int> parents_;
};

/// How many rows are not the first of their set.
int repeatsIn(std::span<const int> firsts);

}  // namespace hg::data
