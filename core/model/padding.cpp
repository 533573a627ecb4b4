#include "model/padding.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "graph/ops.h"

namespace hg {
namespace {

/// Moves every example's steps by the same distance.
Value shiftAll(Value x, int distance, float filling) {
  std::vector<Stride> strides(x.rank());
  strides[1].start = std::max(distance, 0);
  return pad(slice(x, 1, std::max(-distance, 0), x.size(1) - std::abs(distance)), x.shape(), strides, filling);
}

}  // namespace

Value alongBatch(Value each, Value x) {
  Shape shape(x.rank(), 1);
  shape[0] = each.size(0);
  return reshape(each, shape);
}

Value realSteps(Value x, Value lengths, int axis) {
  Shape shape(x.rank(), 1);
  shape[axis] = x.size(axis);
  return less(iota(*x.graph(), shape, axis), alongBatch(lengths, x));
}

Value fillPadding(Value x, Value lengths, float filling, int axis) {
  return lengths ? select(realSteps(x, lengths, axis), x, filling) : x;
}

// One fixed shift for each bit of the distance. Unlike a gather, that keeps examples apart and has a cheap gradient.
Value shiftSteps(Value x, Value distance, int most, float filling) {
  for (int bit = static_cast<int>(std::bit_floor(static_cast<unsigned>(std::abs(most)))); bit > 0; bit /= 2) {
    const Value isSet = less(bit - 1, distance);
    x = select(alongBatch(isSet, x), shiftAll(x, most > 0 ? bit : -bit, filling), x);
    distance = distance - (isSet * bit);
  }
  return x;
}

}  // namespace hg
