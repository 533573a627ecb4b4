#include "formats/onnx/tensor.h"

#include <algorithm>

namespace hg::onnx {

int Tensor::position(int axis) const { return static_cast<int>(std::ranges::find(axes, axis) - axes.begin()); }

Axes Tensor::order(int rank) const {
  Axes all = axes;
  std::erase(all, -1);
  for (int axis = 0; axis < rank; ++axis) {
    if (std::ranges::count(all, axis) > 0) continue;
    all.insert(axis == 0 ? all.begin() : std::ranges::find(all, axis - 1) + 1, axis);
  }
  return all;
}

Axes channelsFirst(int rank) {
  Axes order = firstAxes(rank);
  std::rotate(order.begin() + 1, order.end() - 1, order.end());
  return order;
}

Tensor heldAs(Name name, const Shape& shape, const Axes& order, DataType type) {
  return {name, transposed(shape, order), order, type};
}

Tensor arranged(Writer& writer, const Tensor& x, const Axes& order, bool isFullRank) {
  Tensor y{x.name, {}, order, x.type};
  Axes moves;
  for (int i = 0; i < sizeOf(x.axes); ++i) {
    if (x.axes[i] < 0) moves.push_back(i);
  }
  Axes longMoves;
  for (const int axis : order) {
    const int position = x.position(axis);
    const bool isHeld = position < sizeOf(x.axes);
    y.sizes.push_back(isHeld ? x.sizes[position] : 1);
    if (isHeld) moves.push_back(position);
    if (y.sizes.back() > 1) longMoves.push_back(position);
  }

  Shape sizes = x.sizes;
  if (!std::ranges::is_sorted(longMoves)) {
    y.name = writer.transpose(x.name, moves);
    sizes = transposed(sizes, moves);
  }
  while (!isFullRank && y.sizes.size() > sizes.size() && y.sizes[0] == 1) {
    y.sizes.erase(y.sizes.begin());
    y.axes.erase(y.axes.begin());
  }
  y.name = writer.reshape(y.name, sizes, y.sizes);
  return y;
}

}  // namespace hg::onnx
