#include "data/split/rows.h"

#include <algorithm>
#include <utility>

namespace hg::data {

RowLists::RowLists(std::span<const int> keys, int rows) : rows_(allRows(rows)) {
  if (keys.empty()) {
    starts_ = allRows(rows + 1);
    return;
  }
  std::vector<int> next(keyCount(keys));
  for (const int key : keys) ++next[key];
  int start = 0;
  for (int& place : next) {
    if (place > 0) starts_.push_back(start);
    start += std::exchange(place, start);
  }
  starts_.push_back(rows);
  for (int row = 0; row < rows; ++row) rows_[next[keys[row]]++] = row;
}

int keyCount(std::span<const int> keys) {
  int count = 0;
  for (const int key : keys) count = key < count ? count : key + 1;
  return count;
}

int distinctKeys(std::span<const int> keys) {
  std::vector<uint8_t> seen(keyCount(keys));
  int count = 0;
  for (const int key : keys) count += key >= 0 && std::exchange(seen[key], 1) == 0 ? 1 : 0;
  return count;
}

int RowSets::rootOf(int row) {
  while (parents_[row] != row) row = parents_[row] = parents_[parents_[row]];
  return row;
}

void RowSets::join(int a, int b) {
  a = rootOf(a);
  b = rootOf(b);
  parents_[std::max(a, b)] = std::min(a, b);
}

void RowSets::joinBy(std::span<const int> keys) {
  std::vector<int> seen(keyCount(keys), -1);
  for (int row = 0; row < sizeOf(keys); ++row) {
    if (keys[row] < 0) continue;
    if (seen[keys[row]] < 0) seen[keys[row]] = row;
    join(row, seen[keys[row]]);
  }
}

std::vector<int> RowSets::firsts() && {
  for (int& parent : parents_) parent = parents_[parent];
  return std::move(parents_);
}

int repeatsIn(std::span<const int> firsts) {
  int repeats = 0;
  for (int row = 0; row < sizeOf(firsts); ++row) repeats += firsts[row] != row ? 1 : 0;
  return repeats;
}

}  // namespace hg::data
