// Sums each example of a tensor up in a few numbers, by which the splitter finds its copies and near-copies.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/split/hash.h"

namespace hg::arrays {

/// A narrow example is its own sketch. A wide one's values are dealt to a few sums with random signs, which keeps
/// distances about as they were, and lets an edited value change only one.
class Sketch {
 public:
  Sketch() = default;
  Sketch(int examples, int width);

  /// Takes the next whole examples.
  void add(std::span<const float> slice);
  /// Whether examples with one hash are copies. A few whole numbers may well be alike by chance.
  bool isTelling() const;

  /// [sums][examples]
  std::vector<std::vector<double>> columns;
  data::RowHasher hasher{0};

 private:
  std::vector<float> signs_;
  size_t added_ = 0;
  bool hasFractions_ = false;
};

}  // namespace hg::arrays
