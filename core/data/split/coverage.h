// Mends a split so that every class, or every tag, is both learned and scored, where it has examples enough.
#pragma once

#include <cstdint>
#include <span>

#include "data/split/rows.h"

namespace hg::data {

/// What each row shows: one of the `classes`, or else any of `count` tags, as [rows, count].
struct Labels {
  std::span<const int> classes;
  std::span<const uint8_t> tags;
  int count = 0;
};

/// `units` are lists of rows that stay together, and `deal` gives each row's part. Part 0 is for training, and gets
/// every label. With `hasTest`, the last part gets every label that training can spare. No part is left empty.
void coverLabels(const RowLists& units, const Labels& labels, std::span<int> deal, int parts, bool hasTest);

}  // namespace hg::data
