// A table's rows as an anomaly model sees them: encoded as for any model, but with far numbers drawn in, and with a
// date as its cycles alone, since a later day is no odder than an earlier one.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "data/table/encoder.h"

namespace hg::anomaly {

/// No feature is further from 0 than this many deviations.
constexpr float kReach = 6;

/// A smooth clip, which is close to a straight line near 0.
inline float squash(float scaled) { return scaled / std::sqrt(1 + (scaled * scaled / (kReach * kReach))); }

/// One input's features.
struct Block {
  const table::Input* input;
  int first;
  int width;

  /// A date says what to expect of the other columns, and is not judged itself.
  bool isJudged() const { return input->type != data::ColumnType::date; }
  bool isNumber() const { return input->type == data::ColumnType::number; }
};

std::vector<Block> blocksOf(const table::Preprocessing& preprocessing);

/// Gives [rows, width].
std::vector<float> featuresOf(table::Encoder& encoder, std::span<const Block> blocks, std::span<const int> rows);

}  // namespace hg::anomaly
