// Scores rows by how much an anomaly model changed each cell, and by how rare each cell is on its own.
#pragma once

#include <span>
#include <vector>

#include "data/anomaly/features.h"

namespace hg::anomaly {

/// The most columns that are named for a row.
constexpr int kMostCauses = 3;

struct Verdicts {
  /// About the distance from each row to a usual one, in standard deviations.
  std::vector<double> scores;
  /// [rows, kMostCauses]: the sources that made each row odd, the chief one first, and then -1.
  std::vector<int> causes;
};

/// The cells of some rows, before and after the model.
struct Restoration {
  std::span<const int> rows;
  /// Each is [rows, width].
  std::span<const float> features;
  std::span<const float> restored;
};

/// Adds the rows' verdicts. For each block, `columns` has its cells or null, and `sources` the user's column that they
/// come from, as a number from 0.
void judge(const Restoration& restoration, std::span<const Block> blocks, std::span<const data::Column* const> columns,
           std::span<const int> sources, int rowsLearnt, Verdicts& verdicts);

}  // namespace hg::anomaly
