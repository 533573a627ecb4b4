// A network's named weights, and the values that they start from.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/shape.h"

namespace hg {

/// Values spread evenly over centre ± spread. Uniform draws need no logarithm, so their bits are the same everywhere.
struct Initializer {
  double centre = 0;
  double spread = 0;

  /// Keeps the variance through a layer whose activation silences half of its outputs.
  static Initializer he(int fanIn);
  static Initializer glorot(int fanIn, int fanOut);
};

struct Weight {
  std::string name;
  Shape shape;
  Initializer initializer;
};

/// The first values of the weight at `position` in a network's list.
std::vector<float> initialValues(const Weight& weight, uint64_t seed, int position);

}  // namespace hg
