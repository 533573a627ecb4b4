#include "formats/transpose.h"

#include <cstddef>

namespace hg {

Shape transposed(const Shape& shape, const std::vector<int>& order) {
  Shape result;
  for (const int axis : order) result.push_back(shape[axis]);
  return result;
}

std::vector<float> transposed(std::span<const float> values, const Shape& shape, const std::vector<int>& order) {
  const int rank = sizeOf(shape);
  if (rank < 2) return {values.begin(), values.end()};
  Shape strides(rank, 1);
  for (int axis = rank - 1; axis > 0; --axis) strides[axis - 1] = strides[axis] * shape[axis];
  const Shape sizes = transposed(shape, order);
  const Shape steps = transposed(strides, order);
  const int columns = sizes.back();
  const int step = steps.back();

  std::vector<float> result(values.size());
  float* to = result.data();
  for (int row = 0, rows = sizeOf(values) / columns; row < rows; ++row) {
    const float* from = values.data();
    for (int axis = rank - 2, rest = row; axis >= 0; rest /= sizes[axis--]) {
      from += ptrdiff_t{rest % sizes[axis]} * steps[axis];
    }
    for (ptrdiff_t column = 0; column < columns; ++column) *to++ = from[column * step];
  }
  return result;
}

std::vector<int> firstAxes(int rank) {
  std::vector<int> axes(rank);
  for (int axis = 0; axis < rank; ++axis) axes[axis] = axis;
  return axes;
}

std::vector<int> outputsFirst(int rank) {
  std::vector<int> order{rank - 1, rank - 2};
  for (int axis = 0; axis < rank - 2; ++axis) order.push_back(axis);
  return order;
}

std::vector<int> inverse(const std::vector<int>& order) {
  std::vector<int> result(order.size());
  for (int axis = 0; axis < sizeOf(order); ++axis) result[order[axis]] = axis;
  return result;
}

}  // namespace hg
